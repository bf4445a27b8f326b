package dev.sluice.runner.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.port.Forge;
import dev.sluice.port.GitCredentials;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testing.Rig;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A host's forge that renews git's password at each call, and lists none among its secrets. */
class ForgeLoginTest {
    private final AtomicInteger issued = new AtomicInteger();
    private final CompletableFuture<List<String>> diagnosis = new CompletableFuture<>();
    private volatile boolean broken;
    private Forge fenced;
    private KnownSecrets secrets;
    private ForgeLogin login;

    @BeforeEach
    void connect(@TempDir Path state) {
        Forge forge = (Forge) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Forge.class},
                (self, method, arguments) -> switch (method.getName()) {
                    case "gitCredentials" -> renew();
                    case "diagnose" -> diagnosis.join();
                    default -> Set.of();
                });
        List<Project> projects = List.of(
                Project.builder().name("shop").repo("shop.git").forge(forge).build());
        secrets = ProjectSecrets.of(projects, state, Map.of());
        SecretFence fence = new SecretFence(secrets, new ServiceLocks(projects));
        fenced = fence.around(Forge.class, forge);
        login = new ForgeLogin(Optional.of(forge), StateFolder.project(state, "shop"), fence);
    }

    private Optional<GitCredentials> renew() {
        if (broken) {
            throw new IllegalStateException("can't renew " + password(issued.get()));
        }
        return Optional.of(new GitCredentials("example.com", "bot", password(issued.incrementAndGet())));
    }

    private static String password(int number) {
        return "made-up-" + number + "-password";
    }

    @Test
    void itsRecentPasswordsAreSecretsAndDoNotPileUp() {
        for (int i = 1; i <= 200; i++) {
            assertThat(login.get()).map(GitCredentials::password).contains(password(i));
        }

        assertThat(secrets.redact(password(200) + password(152))).isEqualTo("(the forge's token)".repeat(2));
        assertThat(secrets.given()).hasSize(49);
    }

    @Test
    void anyFailureIsAnOutageThatQuotesNoPassword() {
        login.get();
        broken = true;

        assertThatExceptionOfType(ServiceException.class)
                .isThrownBy(login::get)
                .matches(failure -> failure.kind() == ServiceException.Kind.UNAVAILABLE)
                .withMessageContaining("can't renew (the forge's token)");
    }

    @Test
    void itWaitsForAnotherCallToTheForge() throws InterruptedException {
        Thread other = new Thread(fenced::diagnose);
        Thread git = new Thread(login::get);
        other.start();
        Rig.until(() -> diagnosis.getNumberOfDependents() > 0);
        git.start();
        Rig.until(() -> Set.of(Thread.State.WAITING, Thread.State.TERMINATED).contains(git.getState()));
        int early = issued.get();

        diagnosis.complete(List.of());
        git.join();

        assertThat(early).isZero();
        assertThat(issued).hasValue(1);
    }
}
