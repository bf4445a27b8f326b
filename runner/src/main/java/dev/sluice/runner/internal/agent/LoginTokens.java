package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.sandbox.Confiner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tokens that a project's logins have and have had. It is asked for every text that is redacted, so it seldom reads. */
public final class LoginTokens implements Supplier<Set<String>> {
    private final List<LoginFolder> logins;
    private List<String> versions = List.of();
    private Set<String> tokens = Set.of();

    /** Reads nothing yet. */
    public LoginTokens(Path projectFolder) {
        this.logins = Stream.of(LoginFiles.values())
                .map(files -> new LoginFolder(Confiner.folderIn(projectFolder), files))
                .toList();
    }

    @Override
    public synchronized Set<String> get() {
        List<String> present = logins.stream()
                .filter(login -> login.root().toFile().exists())
                .flatMap(login -> Stream.of(login.credentials(), login.history()))
                .map(LoginTokens::version)
                .toList();
        if (!present.equals(versions)) {
            tokens = logins.stream().flatMap(login -> login.tokens().stream()).collect(Collectors.toUnmodifiableSet());
            versions = present;
        }
        return tokens;
    }

    private static String version(Path file) {
        try {
            return Files.readAttributes(file, "unix:ino,ctime,size", LinkOption.NOFOLLOW_LINKS)
                    .toString();
        } catch (IOException missing) {
            return "";
        }
    }
}
