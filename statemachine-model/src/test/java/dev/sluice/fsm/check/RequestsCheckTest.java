package dev.sluice.fsm.check;

import static dev.sluice.fsm.check.Quoting.ANY_PRICE;
import static dev.sluice.fsm.check.Quoting.PRICE;
import static dev.sluice.fsm.check.Quoting.State.ASKING;
import static dev.sluice.fsm.check.Quoting.State.BROWSING;
import static dev.sluice.fsm.check.Quoting.State.QUOTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Part;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.check.Quoting.Choose;
import dev.sluice.fsm.check.Quoting.Facts;
import dev.sluice.fsm.check.Quoting.Input;
import dev.sluice.fsm.check.Quoting.Price;
import dev.sluice.fsm.check.Quoting.State;
import dev.sluice.fsm.check.Result.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RequestsCheckTest {
    private static final String RIGHT_PRICE = "quotes the choice";
    private static final String ANSWERED = "every request is answered";

    private static Checker<State, Facts, Input, String, ?> checker(Machine<State, Facts, Input, String> machine) {
        return checker(machine, Environment.of(Quoting.CHOICES));
    }

    private static <W> Checker<State, Facts, Input, String, W> checker(
            Machine<State, Facts, Input, String> machine, Environment<State, Facts, Input, String, W> environment) {
        return Checker.of(machine, Facts.INITIAL, environment)
                .always(RIGHT_PRICE, now -> Quoting.quotesTheChoice(now.state(), now.facts()))
                .maxStates(1000);
    }

    private static Trace counterexample(Report report, String property) {
        return report.result(property).counterexample().orElseThrow(() -> new AssertionError(report));
    }

    @Test
    void theSearchEndsThoughRequestNumbersGrowForEver() {
        checker(Quoting.machine(PRICE))
                .answering(PRICE, Quoting::prices)
                .covers("every kind of step", List.of(Step.Kind.values()), step -> step.kind())
                .everyRowFires()
                .noDeadEnds()
                .run()
                .assertPassed();
    }

    @Test
    void aLateReplyThatIsTakenForTheCurrentOneIsFound() {
        Report report = checker(Quoting.machine(ANY_PRICE))
                .answering(ANY_PRICE, Quoting::prices)
                .run();

        assertThat(counterexample(report, RIGHT_PRICE)).hasToString("""
                1. host: starts the machine => '(start)' / welcome
                2. environment: Choose[item=1] => 'choose' to ASKING / ask #1
                3. clock: give up is due => 'give up' to BROWSING / welcome
                4. environment: Choose[item=2] => 'choose' to ASKING / ask #2
                5. price: answers late Price[number=1, item=1] => 'quote' to QUOTED
                """);
    }

    @Test
    void aWaitWithNoTimerIsADeadEndUnlessTheServiceAlwaysAnswers() {
        var checker = checker(Quoting.patient(PRICE).build()).noDeadEnds();

        assertThat(counterexample(checker.answering(PRICE, Quoting::prices).run(), "no dead ends"))
                .hasToString("""
                        1. environment: Choose[item=1] => 'choose' to ASKING / ask #1
                        2. price: never answers
                        """);
        checker.alwaysAnswering(PRICE, Quoting::prices).run().assertPassed();
    }

    @Test
    void aRetrySettlesIfOnlyALostReplyLetsItsTimerFire() {
        var machine = Quoting.patient(PRICE)
                .row("retry")
                .from(ASKING)
                .after(Duration.ofMinutes(1))
                .to(ASKING)
                .build();

        Report report = checker(machine)
                .answering(PRICE, Quoting::prices)
                .settles(
                        "once faults stop",
                        step -> step.kind() == Step.Kind.REPLY || (step.timer().isPresent() && !step.replyUnderWay()),
                        now -> now.state() != ASKING)
                .settles("however slow", step -> step.kind() != Step.Kind.NO_REPLY, now -> true)
                .run();

        assertThat(report.result("once faults stop").outcome()).isEqualTo(Outcome.HOLDS);
        assertThat(counterexample(report, "however slow").loops()).isTrue();
    }

    @Test
    void aRequestThatNothingAnswersIsNoPass() {
        Report report = checker(Quoting.machine(PRICE)).run();

        assertThat(report.passed()).isFalse();
        assertThat(report.result(ANSWERED)).asString().startsWith("FAILS").contains("a reply to 'price'");
    }

    @Test
    void theEnvironmentMayAnswerARequestItself() {
        Report report = checker(Quoting.machine(PRICE), new Customer(now -> now) {
                    @Override
                    public List<Action<Input, String>> actions(Situation<State, Facts, String> now) {
                        List<Action<Input, String>> actions = new ArrayList<>(super.actions(now));
                        now.facts()
                                .waits()
                                .number(PRICE)
                                .ifPresent(number -> actions.add(Action.sending(
                                        "supplier",
                                        "answers",
                                        new Price(number, now.facts().item()),
                                        "")));
                        return actions;
                    }
                })
                .run();

        report.assertPassed();
        assertThat(report.result(ANSWERED).outcome()).isEqualTo(Outcome.HOLDS);
    }

    @Test
    void anEnvironmentThatDependsOnTheNumbersIsCaughtByTheTestOfTheKey() {
        Report report = checker(Quoting.machine(PRICE), Environment.of(List.of(new Choose(1), new Price(3, 2))))
                .run();

        assertThat(report.result("the key hides nothing").outcome()).isEqualTo(Outcome.FAILS);
        assertThat(counterexample(report, RIGHT_PRICE)).asString().contains("ask #3");
    }

    @Test
    void anOwnKeyNeedNotRememberWhatIsOpenOrUnderWay() {
        var customer = new Customer(
                now -> List.of(now.state(), now.facts().item(), now.facts().priced()));

        Report report = checker(Quoting.machine(ANY_PRICE), customer)
                .answering(ANY_PRICE, Quoting::prices)
                .run();

        assertThat(report.result("the key hides nothing").outcome()).isEqualTo(Outcome.HOLDS);
        assertThat(counterexample(report, RIGHT_PRICE).length()).isEqualTo(5);
    }

    @Test
    void whatGrowsForEverInAReplyCanBeLeftOutOfTheKey() {
        var customer = new Customer(now -> List.of(now.state(), Quoting.quotesTheChoice(now.state(), now.facts()))) {
            @Override
            public List<Action<Input, String>> actions(Situation<State, Facts, String> now) {
                return List.of(Action.sending(
                        "customer", "moves on", new Choose(now.facts().item() + 1), ""));
            }

            @Override
            public Object replyKey(Situation<State, Facts, String> now, Input reply) {
                return ((Price) reply).item() == now.facts().item();
            }
        };

        checker(Quoting.machine(PRICE), customer)
                .answering(PRICE, Quoting::prices)
                .run()
                .assertPassed();
    }

    @Test
    void anAskingThatEndsWithinItsDecisionIsAnsweredLate() {
        var machine = Quoting.builder()
                .finalStates(QUOTED)
                .row("choose")
                .from(BROWSING)
                .on(Choose.class)
                .to(ASKING)
                .ask(PRICE)
                .row("quote")
                .from(ASKING)
                .onReply(PRICE)
                .to(QUOTED)
                .row("hurry on")
                .from(ASKING)
                .eventless()
                .to(QUOTED)
                .row("too late")
                .from(QUOTED)
                .onStale(Price.class)
                .stay()
                .build();

        Report report = checker(machine).answering(PRICE, Quoting::prices).run();

        assertThat(report.unfiredRows()).containsExactly("quote");
    }

    @Test
    void anAskingIsAnsweredOnlyOnce() {
        var machine = Quoting.patient(PRICE)
                .row("again")
                .from(QUOTED)
                .onStale(Price.class)
                .stay()
                .build();

        assertThat(checker(machine).answering(PRICE, Quoting::prices).run().unfiredRows())
                .containsExactly("again");
    }

    @Test
    void aPartsRequestIsKnownByItsName() {
        var own = Request.<Integer, String>of("price", (item, number) -> "ask").answeredBy(Price.class, Price::number);
        Part<State, Integer, Input, String> pricing = part -> part.onEntry(BROWSING)
                .ask(own)
                .row("first price")
                .from(BROWSING)
                .onReply(own)
                .to(ASKING)
                .row("done")
                .from(ASKING)
                .eventless()
                .to(QUOTED);
        var machine = Quoting.builder()
                .finalStates(QUOTED)
                .part(pricing, Facts::item, (facts, item) -> new Facts(item, facts.priced(), facts.waits()))
                .build();

        checker(machine)
                .alwaysAnswering(own, Quoting::prices)
                .everyRowFires()
                .noDeadEnds()
                .run()
                .assertPassed();
    }

    @Test
    void mistakesInTheRepliesAreNamed() {
        var checker = checker(Quoting.machine(PRICE));
        var other = Request.<Facts, String>of("tax", (facts, number) -> "").answeredByAny(Price.class);

        assertThatThrownBy(() -> checker.answering(other, Quoting::prices))
                .hasMessage("machine 'shop' asks no request 'tax', only [price]");
        assertThatThrownBy(() -> checker.answering(PRICE, Quoting::prices).alwaysAnswering(PRICE, Quoting::prices))
                .hasMessageContaining("given twice");
        assertThat(counterexample(
                        checker.answering(PRICE, (facts, number) -> List.of()).run(), "no step throws"))
                .asString()
                .contains("no reply is given for request 'price'");
    }

    private static class Customer implements Environment<State, Facts, Input, String, String> {
        private final Function<Situation<State, Facts, String>, Object> key;

        Customer(Function<Situation<State, Facts, String>, Object> key) {
            this.key = key;
        }

        @Override
        public String initialWorld() {
            return "";
        }

        @Override
        public List<Action<Input, String>> actions(Situation<State, Facts, String> now) {
            return Quoting.CHOICES.stream()
                    .map(choice -> Action.sending("customer", "chooses", choice, ""))
                    .toList();
        }

        @Override
        public Object key(Situation<State, Facts, String> now) {
            return key.apply(now);
        }
    }
}
