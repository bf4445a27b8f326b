package dev.sluice.runner.internal.config;

import dev.sluice.runner.internal.rules.Rule;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Policy;
import java.time.Duration;
import java.util.List;

/** Reads the caps and delays that both workflows have. */
final class PolicyReader {
    private PolicyReader() {}

    static Policy read(Section project) {
        Policy.Builder policy = Policy.builder();
        project.with("retry", it -> retry(it, policy));
        project.with("review", it -> review(it).with("maxRounds", max -> policy.maxRounds(max.integer(Rule.COUNT))));
        project.with("budget", it -> policy.budget(budget(it)));
        return policy.build();
    }

    static Section review(Setting review) {
        return review.section("maxRounds", "lenses");
    }

    private static void retry(Setting setting, Policy.Builder policy) {
        Section retry = setting.section("max", "rateLimit", "schemaInvalid", "timeout", "network");
        retry.with("max", it -> policy.maxRetries(it.integer(Rule.COUNT_OR_NONE)));
        retry.with("rateLimit", it -> policy.rateLimitDelays(delays(it)));
        retry.with("schemaInvalid", it -> policy.schemaInvalidDelays(delays(it)));
        retry.with("timeout", it -> policy.timeoutDelays(delays(it)));
        retry.with("network", it -> policy.networkDelays(delays(it)));
    }

    private static List<Duration> delays(Setting setting) {
        if (setting.items().isEmpty()) {
            throw setting.mistake("needs at least one delay. To turn retries off, set `max: 0`.");
        }
        return setting.items().stream().map(Setting::duration).toList();
    }

    private static Budget budget(Setting setting) {
        Section caps = setting.section("tokensPerTicket", "tokensPerDay", "usdPerTicket", "usdPerDay");
        Budget.Builder budget = Budget.builder();
        caps.with("tokensPerTicket", it -> budget.tokensPerTicket(it.whole(Rule.COUNT, Long.MAX_VALUE)));
        caps.with("tokensPerDay", it -> budget.tokensPerDay(it.whole(Rule.COUNT, Long.MAX_VALUE)));
        caps.with("usdPerTicket", it -> budget.usdPerTicket(it.dollars()));
        caps.with("usdPerDay", it -> budget.usdPerDay(it.dollars()));
        return budget.build();
    }
}
