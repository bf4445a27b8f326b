package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.ModelUse;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.Verify;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Spend;
import dev.sluice.workflow.internal.Prose;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Says which models a job's spend is put down to. */
final class JobModels {
    private static final int LONGEST_NAME = 100;

    /** A script's interpreter and its options, which say nothing of the agent. */
    private static final Pattern NO_NAME = Pattern.compile("(ba|da|z)?sh|env|node|python[\\d.]*|-.*|.*[\\s=].*|");

    private JobModels() {}

    /** The configured model, or else the program's name. It stands unless the agent reports another. */
    static String expected(Project project, JobOrder order) {
        Stage stage = order.stage();
        Optional<Verify> watch = project.verify().filter(verify -> stage.verifiesDeploy());
        if (watch.filter(verify -> order.withoutAgent() || verify.type() == Verify.Type.COMMAND)
                .isPresent()) {
            return "verify command";
        }
        AgentProgram program = project.agentProgram().forStage(stage);
        return name(watch.flatMap(Verify::watchModel)
                .or(() -> Optional.ofNullable(program.models().get(stage)))
                .orElseGet(() -> project.agent().isPresent() ? "embedded agent" : nameOf(program)));
    }

    /** Shares a job's spend among the models that its agent reported, so that the shares add up to it. */
    static Map<String, Spend> share(Spend spend, List<ModelUse> reported) {
        Map<String, Spend> weights = new LinkedHashMap<>();
        for (ModelUse use : reported) {
            double usd = Double.isFinite(use.costUsd()) ? Math.max(0, use.costUsd()) : 0;
            weights.merge(name(use.model()), new Spend(Math.max(0, use.tokens()), usd), Spend::plus);
        }
        weights.remove("");
        Spend whole = weights.values().stream().reduce(Spend.NONE, Spend::plus);
        Map<String, Spend> shares = new LinkedHashMap<>();
        weights.forEach((model, weight) -> {
            double ofTokens = whole.tokens() > 0 ? (double) weight.tokens() / whole.tokens() : 1.0 / weights.size();
            double ofCost = whole.usd() > 0 ? weight.usd() / whole.usd() : ofTokens;
            shares.put(model, new Spend(Math.round(spend.tokens() * ofTokens), spend.usd() * ofCost));
        });
        long lostInRounding = spend.tokens()
                - shares.values().stream().mapToLong(Spend::tokens).sum();
        shares.entrySet().stream()
                .max(Map.Entry.comparingByValue((one, other) -> Long.compare(one.tokens(), other.tokens())))
                .ifPresent(largest -> largest.setValue(largest.getValue().plus(new Spend(lostInRounding, 0))));
        return shares;
    }

    private static String nameOf(AgentProgram program) {
        List<String> command =
                Set.of(AgentProgram.Type.COMMAND, AgentProgram.Type.ACP).contains(program.type())
                        ? program.command()
                        : List.of();
        return command.stream()
                .takeWhile(word -> !word.equals("-c"))
                .map(word -> word.substring(word.lastIndexOf('/') + 1))
                .filter(NO_NAME.asMatchPredicate().negate())
                .findFirst()
                .orElse(program.type().name().toLowerCase(Locale.ROOT));
    }

    private static String name(String model) {
        return Prose.line(model, LONGEST_NAME).strip();
    }
}
