package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.process.Command;
import java.io.IOException;
import java.util.List;

/** How one type of agent program is called, and how what it leaves behind is read. */
public interface Dialect {
    static Dialect of(AgentProgram.Type type) {
        return switch (type) {
            case CLAUDE -> new Claude();
            case CODEX -> new Codex();
            case COMMAND -> new PlainCommand();
        };
    }

    /** The program and its leading arguments. */
    static List<String> program(AgentProgram agent) {
        return agent.command().isEmpty() ? List.of(Words.of(agent.type())) : agent.command();
    }

    /** The command, which reads the prompt from its standard input. Files that it needs are put in the call's folder. */
    Command command(AgentProgram agent, Call call);

    /** What an ended call answered. Whatever the program wrote, this is a valid answer to the stage or a failure. */
    Answer answer(Ended call) throws IOException;
}
