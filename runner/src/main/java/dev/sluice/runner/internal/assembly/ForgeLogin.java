package dev.sluice.runner.internal.assembly;

import dev.sluice.port.Forge;
import dev.sluice.port.GitCredentials;
import dev.sluice.port.ServiceException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Asks a project's forge for git's login. It goes around the {@link SecretFence}, which would redact the password. */
record ForgeLogin(Optional<Forge> forge, Path projectFolder, SecretFence fence)
        implements Supplier<Optional<GitCredentials>> {
    /** By project folder, since a forge may not list its password among its secrets. */
    private static final Map<Path, Set<String>> LATEST = new ConcurrentHashMap<>();

    /** The password that git was last given in this process. */
    static Set<String> latest(Path projectFolder) {
        return LATEST.getOrDefault(projectFolder.toAbsolutePath().normalize(), Set.of());
    }

    @Override
    public Optional<GitCredentials> get() {
        Optional<GitCredentials> login = forge.flatMap(this::ask);
        login.ifPresent(given -> {
            LATEST.put(projectFolder.toAbsolutePath().normalize(), Set.of(given.password()));
            // Once it has been gathered, it stays known when the next takes its place.
            fence.secrets().given();
        });
        return login;
    }

    private Optional<GitCredentials> ask(Forge source) {
        try {
            return fence.serviceLocks().inTurn(source, source::gitCredentials);
        } catch (RuntimeException e) {
            throw fence.withoutSecrets(e) instanceof ServiceException known
                    ? known
                    : new ServiceException(ServiceException.Kind.UNAVAILABLE, e.toString());
        }
    }
}
