package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import dev.sluice.workflow.Spend;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How one type of agent program is called, and how what it leaves behind is read. */
public interface Dialect {
    static Dialect of(AgentProgram.Type type) {
        return switch (type) {
            case CLAUDE -> new Claude();
            case CODEX -> new Codex();
            case COMMAND -> new PlainCommand();
            case ACP -> new Acp();
        };
    }

    /** The program and its leading arguments. */
    static List<String> program(AgentProgram agent) {
        return agent.command().isEmpty() ? List.of(Words.of(agent.type())) : agent.command();
    }

    /** Every word that the operator has put on the stage's command line. */
    static List<String> operatorsWords(AgentProgram agent, Stage stage) {
        return Stream.of(
                        agent.command(),
                        agent.args().getOrDefault(stage, List.of()),
                        agent.extraArgs().getOrDefault(stage, List.of()))
                .flatMap(List::stream)
                .toList();
    }

    /** The program, and then the operator's words. */
    static List<String> commandLine(AgentProgram agent, Stage stage) {
        return Stream.concat(program(agent).stream().limit(1), operatorsWords(agent, stage).stream())
                .toList();
    }

    static Answer charged(Answer answer, Spend spend) {
        return answer.toBuilder().tokens(spend.tokens()).costUsd(spend.usd()).build();
    }

    /** A prompt that begins with one of these marks would be run as one of the program's own commands. */
    static String asPlainText(String prompt, String marks) {
        return prompt.matches("(?s)[\\s\\p{Z}\\p{Cf}]*[" + marks + "].*") ? "Your task:\n\n" + prompt : prompt;
    }

    /** The prompt in a form that the program takes for plain text. */
    default String input(String prompt) {
        return prompt;
    }

    /**
     * The command, which reads the prompt from its standard input. Files that it needs are put in the call's folder. Throws
     * a {@link dev.sluice.runner.UsageException} if a settings file is malformed.
     */
    Invocation command(AgentProgram agent, AgentCall call);

    /** The command under any program of Sluice's own that runs it. What that program needs is added. */
    default Invocation hosted(Invocation command, Confiner confiner, Needs.Builder needs) {
        return command;
    }

    /** Adds what the sandbox must give to the program or keep from it, where no flag does that. */
    default void prepareSandbox(AgentCall call, Needs.Builder needs) {}

    /** An extended regular expression for a last line of output after which the program may be silent and healthy. */
    default Optional<String> busyWords() {
        return Optional.empty();
    }

    /** Whether the stage's build tools are sent to the project's {@link Caches}, where the sandbox is off. */
    default boolean usesCaches(AgentProgram agent, Stage stage) {
        return false;
    }

    /** What an ended call answered. Whatever the program wrote, this is a valid answer to the stage or a failure. */
    Answer answer(Ended call);
}
