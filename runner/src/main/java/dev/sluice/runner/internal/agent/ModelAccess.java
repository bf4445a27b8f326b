package dev.sluice.runner.internal.agent;

import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a confined agent the way to its model, and Sluice's login if it has no key. Hooks and checks get neither. */
public final class ModelAccess {
    private static final Logger LOG = LoggerFactory.getLogger(ModelAccess.class);

    private final Confiner confiner;
    private final Map<String, String> environment;

    /** {@code environment} is this process's. */
    public ModelAccess(Confiner confiner, Map<String, String> environment) {
        this.confiner = confiner;
        this.environment = environment;
    }

    /**
     * Adds to what the command needs, and returns the command to confine. Throws a {@link UsageException} if the operator's
     * settings can't be carried.
     */
    public Invocation grant(AgentProgram program, Stage stage, Invocation command, Needs.Builder needs) {
        if (!confiner.isEnabled()) {
            return command;
        }
        ModelRoute route = ModelRoute.of(program, stage, environment);
        needs.putAllHomeFiles(route.homeFiles()).addAllEndpoints(route.endpoints());
        Invocation routed = command.withEnvironment(
                Stream.concat(command.passedNames().stream(), route.passedNames().stream())
                        .toList(),
                command.variables());
        Optional<LoginFolder> login = LoginFiles.of(program.type())
                .filter(files -> route.needsLogin(command.passedNames(), environment))
                .map(files -> new LoginFolder(confiner.folder(), files));
        login.ifPresent(folder -> folder.tidy(confiner));
        return login.filter(LoginFolder::hasLogin)
                .map(folder -> folder.lend(routed, needs))
                .orElse(routed);
    }

    /** Deletes what an ended job left beside the credentials. A failure mustn't hold its result up. */
    public void tidy() {
        try {
            Stream.of(LoginFiles.values()).forEach(files -> new LoginFolder(confiner.folder(), files).tidy(confiner));
        } catch (ServiceException e) {
            LOG.warn("the folder of the agents' login can't be tidied: {}", e.getMessage());
        }
    }
}
