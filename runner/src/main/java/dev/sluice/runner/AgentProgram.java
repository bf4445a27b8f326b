package dev.sluice.runner;

import dev.sluice.port.Stage;
import dev.sluice.port.internal.ValueStyle;
import dev.sluice.runner.internal.rules.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** A coding agent that runs as a program of its own, so that its jobs outlive the runner. */
@Value.Immutable
@ValueStyle
public abstract class AgentProgram {
    private static final Duration USUAL_STALL_TIMEOUT = Duration.ofMinutes(30);

    AgentProgram() {}

    /** How the program is called and its output read. More may be added. */
    public enum Type {
        CLAUDE,
        CODEX,
        /** Any program that takes its prompt on standard input and writes its answer to {@code $SLUICE_ANSWER}. */
        COMMAND,
        /** Any program that speaks the Agent Client Protocol on its standard input and output. */
        ACP
    }

    public static Builder builder() {
        return new Builder();
    }

    public static AgentProgram of(Type type, String... command) {
        return builder().type(type).addCommand(command).build();
    }

    public abstract Type type();

    /** The program and its leading arguments. If empty, {@code claude} or {@code codex} from the path; other types need one. */
    public abstract List<String> command();

    /** The names of environment variables to pass on, beyond a safe base set. */
    public abstract List<String> env();

    /** By stage, arguments that replace the built-in permission flags. */
    public abstract Map<Stage, List<String>> args();

    public abstract Map<Stage, String> models();

    /** By stage, arguments that are added to the built-in flags. */
    public abstract Map<Stage, List<String>> extraArgs();

    /** By stage, how hard the model thinks, in the program's own words, such as {@code low} or {@code high}. */
    public abstract Map<Stage, String> effort();

    /** How long the program may print nothing before it is ended and retried. Unset: 30 minutes, or never for a command. */
    public abstract Optional<Duration> stallTimeout();

    /** The stall timeout that applies. A command may work without printing, so it has none unless one is set. */
    public final Optional<Duration> effectiveStallTimeout() {
        return type() == Type.COMMAND ? stallTimeout() : stallTimeout().or(() -> Optional.of(USUAL_STALL_TIMEOUT));
    }

    /** How long one job of this program may run. Unset: {@link Project#agentTimeout()}. */
    public abstract Optional<Duration> timeout();

    /** By stage, another program to call in this one's place. It inherits only the timeout, and has no stages itself. */
    public abstract Map<Stage, AgentProgram> stages();

    /** The program that is called for a stage, with what it inherits. */
    public final AgentProgram forStage(Stage stage) {
        AgentProgram other = stages().getOrDefault(stage, this);
        return other.timeout().isPresent() || timeout().isEmpty()
                ? other
                : builder().from(other).timeout(timeout()).build();
    }

    @Value.Check
    void check() {
        if ((type() == Type.COMMAND || type() == Type.ACP) && command().isEmpty()) {
            throw new UsageException("an agent of type " + type().name().toLowerCase(Locale.ROOT) + " needs a command");
        }
        timeout().ifPresent(time -> Require.that("an agent's timeout", time, Rule.TIME));
        stallTimeout().ifPresent(time -> Require.that("an agent's stallTimeout", time, Rule.TIME));
        Require.each("an agent's env", env(), Rule.VARIABLE_NAME);
        Require.each("an agent's model", models().values(), Rule.TEXT);
        effort().values().forEach(this::checkEffort);
        stages().forEach(AgentProgram::checkStage);
    }

    private void checkEffort(String word) {
        List<String> known = switch (type()) {
            case CLAUDE -> List.of("low", "medium", "high", "xhigh", "max");
            case CODEX -> List.of("none", "minimal", "low", "medium", "high", "xhigh", "max");
            case COMMAND, ACP -> List.of(word);
        };
        if (!word.matches("[\\w.-]{1,20}")) {
            throw new UsageException("an effort is one short word, such as high");
        }
        if (!known.contains(word)) {
            throw new UsageException(type().name().toLowerCase(Locale.ROOT) + " has no effort '" + word + "'. It takes "
                    + String.join(", ", known) + ".");
        }
    }

    private static void checkStage(Stage stage, AgentProgram other) {
        if (!other.stages().isEmpty()) {
            throw new UsageException("the agent of stage " + stage.key() + " can't have stages of its own");
        }
    }

    /** Builds an agent program. */
    public static final class Builder extends ImmutableAgentProgram.Builder {
        Builder() {}
    }
}
