package dev.sluice.fsm;

import static dev.sluice.fsm.HiddenRowsTest.State.A;
import static dev.sluice.fsm.HiddenRowsTest.State.B;
import static dev.sluice.fsm.HiddenRowsTest.State.BOTH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Which rows an event reaches, and which {@code build()} knows that none can. */
class HiddenRowsTest {
    enum State {
        BOTH,
        A,
        B
    }

    enum Key {
        UP,
        DOWN,
        ENTER {
            @Override
            public String toString() {
                return "Enter";
            }
        }
    }

    private static final Guard<Integer, Object> BIG = over(9);
    private static final Guard<Integer, Object> EVEN = Guard.onFacts("even", n -> n % 2 == 0);

    private static Guard<Integer, Object> over(int limit) {
        return Guard.onFacts("over " + limit, n -> n > limit);
    }

    // spotless:off
    private static MachineBuilder<State, Integer, Object, String>.Then<String> pad() {
        return Machine.<State, Integer, Object, String>builder("pad", BOTH).nest(BOTH, A, B)
                .row("switch").from(A).on("switch").to(B);
    }

    @Test
    void aRowOnConstantsTakesOnlyThoseAndIsNoCandidateForOthers() {
        var machine = pad()
                .row("scroll").from(A).on(Key.UP, Key.ENTER).when(BIG).stay()
                .row("any key").from(A).on(Key.class).when(EVEN).stay()
                .build();

        assertThat(machine.step(A, 10, Key.ENTER)).extracting("row").isEqualTo("scroll");
        assertThat(machine.step(A, 10, Key.DOWN)).extracting("row").isEqualTo("any key");
        assertThat(machine.step(A, 1, Key.DOWN))
                .isEqualTo(new Decision.Refused<>(A, 1, List.of(new Decision.Blocked("any key", "even"))));
        assertThat(machine.step(A, 0, String.join("", "swi", "tch")).state()).isEqualTo(B);
        assertThat(machine.rows().get(1).eventType()).isEqualTo(Key.class);
    }

    @Test
    void aRowIsHiddenByAnEarlierOneWhoseGuardsAreAmongItsOwn() {
        var builder = pad()
                .row("wide").from(A).on(Key.class).when(over(9), Guard.not(EVEN)).stay()
                .row("narrow").from(A).on(Key.UP).when(Guard.not(EVEN), over(99), over(9)).stay();

        assertThatThrownBy(builder::build).hasMessage("machine 'pad' is invalid: in A, row 'narrow' is hidden behind "
                + "'wide', whose guards [over 9, not even] are all among its own");
    }

    @Test
    void theNarrowerRowMayComeFirstAndDifferentGuardsMayShareAName() {
        var machine = pad()
                .row("narrow").from(A).on(Key.class).when(BIG, EVEN).stay()
                .row("wide").from(A).on(Key.class).when(EVEN).stay()
                .row("namesake").from(A).on(Key.class).when(Guard.onFacts("even", n -> n == 1)).stay()
                .build();

        assertThat(machine.step(A, 1, Key.UP)).extracting("row").isEqualTo("namesake");
    }

    @Test
    void oneHiddenConstantIsNamed() {
        var builder = pad()
                .row("up").from(A).on(Key.UP).stay()
                .row("scroll").from(A).on(Key.DOWN, Key.UP).stay()
                .row("other keys").from(A).on(Key.class).stay();

        assertThatThrownBy(builder::build)
                .hasMessage("machine 'pad' is invalid: in A, row 'scroll' on UP is hidden behind the unguarded 'up'");
    }

    @Test
    void aParentsRowMayBeOverriddenInSomeChildrenButNotInAll() {
        var builder = pad()
                .row("usual").from(BOTH).on(Key.UP).stay()
                .row("special").from(A).on(Key.UP).stay();
        assertThat(builder.build().step(B, 0, Key.UP)).extracting("row").isEqualTo("usual");

        assertThatThrownBy(builder.row("other").from(B).on(Key.class).stay()::build).hasMessageEndingWith(
                "in BOTH, row 'usual' is hidden behind the unguarded 'special' and the unguarded 'other'");
    }

    @Test
    void aRowOnEveryEventHidesNoEventlessRow() {
        var machine = pad()
                .row("anything").from(B).on(Object.class).stay()
                .row("back").from(B).eventless().when(BIG).to(A)
                .build();

        assertThat(machine.step(B, 10, Key.UP).state()).isEqualTo(A);
    }

    @Test
    void rowsMayShareANameIfTheyShareNoState() {
        var builder = pad()
                .row("up").from(A).on(Key.UP).to(B)
                .row("up").from(B).on(Key.UP).to(A);
        var machine = builder.build();
        var taken = (Decision.Taken<State, Integer, String>) machine.step(B, 0, Key.UP);

        assertThat(machine.row(taken)).containsSame(machine.rows().get(2));
        assertThatThrownBy(builder.row("up").from(BOTH).on(Key.DOWN).stay()::build)
                .hasMessageEndingWith("two rows are named 'up'");
    }

    @Test
    void severalClassesAreNotMistakenForConstants() {
        assertThatThrownBy(() -> pad().row("text").from(A).on(String.class, Key.class)).hasMessageContaining("several classes");
    }

    @Test
    void aGroupNeedsANameOfItsOwn() {
        var builder = pad()
                .row("up").from(Group.of("some", A)).on(Key.UP).stay()
                .row("down").from(Group.of("some", B)).on(Key.DOWN).stay();

        assertThatThrownBy(builder::build).hasMessageEndingWith("group 'some' has the name of a state or of another group");
    }
    // spotless:on
}
