package dev.sluice.runner.internal.bridge;

import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.agentclientprotocol.sdk.spec.AcpSchema.ClientCapabilities;
import com.agentclientprotocol.sdk.spec.AcpSchema.InitializeRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.NewSessionRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.SetSessionConfigOptionRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.SetSessionModeRequest;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.runner.internal.bridge.Connection.Unfit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Opens a session with the program, and gives it its mode, model and effort. No model is called. */
final class Session {
    /** The usual name of the mode in which a program asks before it acts. */
    private static final String ASKING_MODE = "default";

    /** Programs that offer no configuration options still take this, though the protocol has dropped it. */
    private static final String SET_MODEL = "session/set_model";

    private final Connection connection;
    private final Terms terms;
    private JsonNode greeting = MissingNode.getInstance();
    private JsonNode opened = MissingNode.getInstance();
    private JsonNode options = MissingNode.getInstance();

    Session(Connection connection, Terms terms) {
        this.connection = connection;
        this.terms = terms;
    }

    /** The bridge offers no files and no terminal, so the program uses its own, in the same sandbox. */
    void open() {
        int version = AcpSchema.LATEST_PROTOCOL_VERSION;
        greeting = ask(AcpSchema.METHOD_INITIALIZE, new InitializeRequest(version, new ClientCapabilities()));
        if (greeting.path("protocolVersion").asInt() != version) {
            throw new Unfit("speaks version " + greeting.path("protocolVersion").asText("0")
                    + " of the Agent Client Protocol, and Sluice speaks version " + version);
        }
        Terms.Task task = terms.task();
        boolean takesFolders =
                greeting.at("/agentCapabilities/sessionCapabilities").hasNonNull("additionalDirectories");
        opened = ask(
                AcpSchema.METHOD_SESSION_NEW,
                new NewSessionRequest(
                        terms.directory(), List.of(), task != null && takesFolders ? task.folders() : null));
        if (id().isEmpty()) {
            throw new Unfit("opened a session without an id");
        }
        options = opened.path("configOptions");
        if (!terms.keepsMode()) {
            makeItAsk();
        }
        Optional.ofNullable(terms.model()).ifPresent(this::chooseModel);
        Optional.ofNullable(terms.effort()).ifPresent(effort -> choose("thought_level", "effort", effort));
    }

    String id() {
        return opened.path("sessionId").asText("");
    }

    boolean takesImages() {
        return greeting.at("/agentCapabilities/promptCapabilities/image").asBoolean();
    }

    ObjectNode event() {
        JsonNode program = greeting.path("agentInfo");
        String name = program.path("title").asText(program.path("name").asText(""));
        String model = option("model")
                .map(option -> option.path("currentValue"))
                .orElse(opened.at("/models/currentModelId"))
                .asText("");
        return Printer.event("session")
                .put("program", (name + " " + program.path("version").asText("")).strip())
                .put("model", Optional.ofNullable(terms.model()).orElse(model));
    }

    /** Settings may have started the session in a mode that approves everything. */
    private void makeItAsk() {
        JsonNode modes = opened.path("modes");
        Optional<JsonNode> mode = option("mode").filter(option -> values(option).contains(ASKING_MODE));
        if (mode.isPresent()) {
            choose("mode", "mode", ASKING_MODE);
        } else if (modes.path("availableModes").findValuesAsText("id").contains(ASKING_MODE)
                && !modes.path("currentModeId").asText().equals(ASKING_MODE)) {
            ask(AcpSchema.METHOD_SESSION_SET_MODE, new SetSessionModeRequest(id(), ASKING_MODE));
        }
    }

    private void chooseModel(String model) {
        if (option("model").isEmpty() && opened.hasNonNull("models")) {
            ask(SET_MODEL, Map.of("sessionId", id(), "modelId", model));
        } else {
            choose("model", "model", model);
        }
    }

    /** A choice that can't be made fails, since the program's own may cost far more. */
    private void choose(String category, String setting, String value) {
        JsonNode option = option(category)
                .orElseThrow(() -> new Unfit("offers no choice of " + setting
                        + ". Remove that setting, and give the program's own argument in extraArgs."));
        if (!values(option).contains(value)) {
            throw new Unfit("has no " + setting + " '" + value + "'. It offers "
                    + String.join(", ", values(option).stream().limit(30).toList()) + ".");
        }
        if (!option.path("currentValue").asText().equals(value)) {
            JsonNode reply = ask(
                    AcpSchema.METHOD_SESSION_SET_CONFIG_OPTION,
                    SetSessionConfigOptionRequest.select(id(), option.path("id").asText(), value));
            // Another model may have other efforts.
            options = reply.hasNonNull("configOptions") ? reply.path("configOptions") : options;
        }
    }

    private Optional<JsonNode> option(String category) {
        return options.valueStream()
                .filter(option -> option.path("category")
                        .asText(option.path("id").asText())
                        .equals(category))
                .findFirst();
    }

    /** They may be in groups. */
    private static List<String> values(JsonNode option) {
        return option.path("options").findValuesAsText("value");
    }

    private JsonNode ask(String method, Object request) {
        return connection.ask(method, request, terms.startSeconds());
    }
}
