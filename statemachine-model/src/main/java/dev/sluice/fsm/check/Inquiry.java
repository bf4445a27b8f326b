package dev.sluice.fsm.check;

import dev.sluice.fsm.check.Result.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One run of a checker: it starts the machine, has it searched and its key tested, and writes the report. */
record Inquiry<S extends Enum<S>, F, E, X, W>(
        Player<S, F, E, X, W> player, Map<String, Property<S, F, E, X, W>> properties, int bound, int samples) {
    private static final String NO_STEP_THROWS = "no step throws";
    private static final String ANSWERED = "every request is answered";

    static final Set<String> BUILT_IN = Set.of(NO_STEP_THROWS, ANSWERED, KeyCheck.NAME);

    Report searchAndTestKey() {
        return fromStart(search -> {
            search.run(bound);
            Optional<Result> key =
                    search.keysAreWhole() ? Optional.empty() : Optional.of(test(new KeyCheck<>(search), search));
            List<Result> results = judge(search);
            key.ifPresent(results::add);
            String heading = counted(search.size(), search.steps()) + " searched"
                    + (search.complete() ? "" : ", then CUT OFF at the bound, which is not a pass")
                    + (search.trustsKey() ? "" : ", but the key HIDES something, so the search proves nothing");
            return new Report(
                    heading,
                    search.size(),
                    search.steps(),
                    search.complete(),
                    results,
                    search.findings().unfiredRows());
        });
    }

    Report testKey() {
        return fromStart(search -> {
            KeyCheck<S, F, E, X, W> check = new KeyCheck<>(search);
            Result key = test(check, search);
            List<Result> results = judge(search);
            results.removeIf(result -> result.outcome() != Outcome.FAILS);
            results.add(key);
            return new Report(
                    counted(check.keys(), check.steps()) + " sampled",
                    check.keys(),
                    check.steps(),
                    true,
                    results,
                    search.findings().unfiredRows());
        });
    }

    private Report fromStart(Function<Search<S, F, E, X, W>, Report> inquire) {
        Step<S, F, E, X, W> start;
        try {
            start = player.start();
        } catch (RuntimeException e) {
            return unstarted(e);
        }
        return inquire.apply(new Search<>(player, start, properties));
    }

    private Report unstarted(RuntimeException thrown) {
        String machine = player.machine().name();
        Trace trace = new Trace(machine, List.of(Playthrough.threw(Action.starting(""), thrown)), List.of());
        List<Result> results = new ArrayList<>(List.of(Result.unless(NO_STEP_THROWS, Optional.of(trace), true)));
        properties.keySet().forEach(name -> results.add(Result.of(name, Outcome.UNKNOWN, "")));
        List<String> unfired = new Findings<>(player.machine()).unfiredRows();
        return new Report(machine + ": nothing searched, since it didn't start", 0, 0, true, results, unfired);
    }

    private Result test(KeyCheck<S, F, E, X, W> check, Search<S, F, E, X, W> search) {
        Result result = check.run(samples);
        if (result.outcome() == Outcome.FAILS) {
            search.distrustKey();
        }
        return result;
    }

    private List<Result> judge(Search<S, F, E, X, W> search) {
        List<Result> results = new ArrayList<>();
        results.add(Result.unless(NO_STEP_THROWS, search.findings().thrown(), search.proves()));
        properties.forEach((name, property) -> results.add(property.judge(name, search)));
        List<String> requests = player.requestsLeftToEnvironment();
        if (!requests.isEmpty()) {
            List<String> unanswered = requests.stream()
                    .filter(search.findings()::leftUnanswered)
                    .map(request -> "a reply to '" + request + "', which answering(…) or the environment must give")
                    .toList();
            results.add(Result.unlessMissing(ANSWERED, unanswered, search.proves()));
        }
        return results;
    }

    private String counted(int states, long steps) {
        return String.format(Locale.ROOT, "%s: %,d states and %,d steps", player.machine(), states, steps);
    }
}
