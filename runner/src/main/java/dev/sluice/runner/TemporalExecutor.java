package dev.sluice.runner;

import dev.sluice.adapters.internal.Settings;
import dev.sluice.port.internal.ValueStyle;
import dev.sluice.runner.internal.rules.Rule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.immutables.value.Value;

/**
 * Runs jobs on {@code sluice worker} processes, which a Temporal server connects to the engine. It needs
 * {@code io.temporal:temporal-sdk} on the class path.
 */
@Value.Immutable
@ValueStyle
public abstract class TemporalExecutor {
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):([1-9]\\d{0,4})");
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,99}");
    private static final int HIGHEST_PORT = 65_535;

    TemporalExecutor() {}

    public static Builder builder() {
        return new Builder();
    }

    /** The server, as {@code HOST:PORT}. */
    public abstract String address();

    @Value.Default
    public String namespace() {
        return "default";
    }

    /** The name that an engine and its workers share. Their task queues and workflow ids start with it. */
    @Value.Default
    public String queue() {
        return "sluice";
    }

    @Value.Redacted
    public abstract Optional<String> apiKey();

    /** Whether the connection is encrypted. By default it is if there is a key, a certificate or a server's name. */
    public abstract Optional<Boolean> tls();

    /** A PEM file of the certificates to trust, in place of Java's own. */
    public abstract Optional<Path> caCertificate();

    /** A PEM file with this side's certificate, for a server that asks for one. */
    public abstract Optional<Path> clientCertificate();

    /** A PEM file with that certificate's key, in PKCS #8. */
    public abstract Optional<Path> clientKey();

    /** The name in the server's certificate, if it isn't the address's host. */
    public abstract Optional<String> serverName();

    /** How long a job's worker may be out of touch, while another could take over, before the job counts as lost. */
    @Value.Default
    public Duration workerTimeout() {
        return Duration.ofMinutes(3);
    }

    /** The most code, LFS content included, that may travel to or from a worker for one job. */
    @Value.Default
    public int maxTransferMb() {
        return 500;
    }

    public final boolean usesTls() {
        return tls().orElseGet(this::needsTls);
    }

    private boolean needsTls() {
        return Stream.of(apiKey(), caCertificate(), clientCertificate(), serverName())
                .anyMatch(Optional::isPresent);
    }

    public final Builder toBuilder() {
        return builder().from(this);
    }

    @Value.Check
    void check() {
        Matcher address = ADDRESS.matcher(address());
        demand(
                address.matches() && Integer.parseInt(address.group(2)) <= HIGHEST_PORT,
                "address must be HOST:PORT, such as localhost:7233, with no scheme");
        demand(
                NAME.matcher(namespace()).matches(),
                "namespace may have only letters, digits, dots, dashes and underscores");
        demand(NAME.matcher(queue()).matches(), "queue may have only letters, digits, dots, dashes and underscores");
        apiKey().flatMap(Settings::faultInToken).ifPresent(fault -> demand(false, "apiKey " + fault));
        demand(usesTls() || !needsTls(), "tls can't be off with an API key, a certificate or a server's name");
        demand(
                clientCertificate().isPresent() == clientKey().isPresent(),
                "clientCertificate and clientKey go together");
        demand(Rule.TIME.allows().test(workerTimeout()), "workerTimeout must be " + Rule.TIME.demand());
        demand(maxTransferMb() > 0, "maxTransferMb must be at least 1");
    }

    private static void demand(boolean holds, String otherwise) {
        if (!holds) {
            throw new UsageException(otherwise);
        }
    }

    /** Builds the settings. */
    public static final class Builder extends ImmutableTemporalExecutor.Builder {
        Builder() {}
    }
}
