package dev.sluice.runner.simulation;

import static dev.sluice.runner.simulation.Property.NO_REWORK_FOR_A_FLAKE;
import static dev.sluice.runner.simulation.Property.NO_REWORK_FOR_A_RED_BASE;
import static dev.sluice.runner.simulation.Property.ONE_ALERT_FOR_A_RED_BASE;

import dev.sluice.port.Check;
import dev.sluice.runner.Transition;
import dev.sluice.runner.simulation.Base.Breakage;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges whom Sluice blames for one ticket's failing checks. */
final class Blame {
    private final Scene scene;
    private final Item item;

    /** What Sluice last pushed. */
    private Commit head;

    /** That head, or a person's push on top of it whose checks Sluice has since run again. */
    private Commit underTriage;

    private Commit refusedAt;

    private Instant touchedAt = Instant.MIN;

    Blame(Scene scene, Item item) {
        this.scene = scene;
        this.item = item;
    }

    void sluicePushes(Commit commit) {
        head = commit;
        underTriage = commit;
    }

    void sluiceReruns(Commit commit) {
        if (commit.holds(head)) {
            underTriage = commit;
        }
    }

    void personActs() {
        touchedAt = scene.time.stamp();
    }

    void committed(Transition transition) {
        if (transition.row().startsWith("red CI")) {
            changeIsBlamed(underTriage);
        } else if (Stream.of("dragged to", "obey", "edited ", "card gone").anyMatch(transition.row()::startsWith)) {
            // During an outage, Sluice may push between a person's move or edit and its sight of that.
            personActs();
        } else if (transition.row().equals("base merge rejected")) {
            refusedAt = head;
        } else if (transition.row().startsWith("base is red")) {
            baseIsBlamed(transition.effects().stream().anyMatch(effect -> effect.startsWith("alert")));
        }
    }

    /** Whether Sluice's own head is on the pull request, and failed on a commit of the base whose check is red too. */
    boolean failsWithTheBase() {
        return item.openPull()
                        .filter(pull -> pull.head == head)
                        .filter(pull -> head.ci == Check.State.FAILED || failedInTheQueue(pull))
                        .isPresent()
                && head.lastFailure().on().ci == Check.State.FAILED;
    }

    private boolean failedInTheQueue(Pull pull) {
        return !pull.isQueued()
                && pull.removal != null
                && !pull.removal.failedChecks().isEmpty()
                && !head.failures.isEmpty();
    }

    /** Whether the repository refused the last merge of the base, which a person was told. */
    boolean wasRefusedTheBase() {
        return refusedAt == head;
    }

    /** A cause outside the repository that was gone before Sluice first looked at the base leaves nothing to tell it by. */
    private void changeIsBlamed(Commit blamed) {
        require(blamed.failures.size() >= 2, NO_REWORK_FOR_A_FLAKE, blamed.id + " was blamed for one failure");
        if (!blamed.failures.isEmpty()) {
            Commit.Failure failure = blamed.lastFailure();
            boolean known = failure.basesFault()
                    && failure.on().breakage().orElseThrow().waiting.containsKey(blamed);
            require(
                    !failure.on().isBroken() && !known,
                    NO_REWORK_FOR_A_RED_BASE,
                    blamed.id + " was blamed for what fails on the base too");
        }
    }

    /** People who have taken every waiting ticket in hand are told again when the next one has to wait. */
    private void baseIsBlamed(boolean alerts) {
        Base base = item.team.base;
        Optional<Breakage> breakage = base.version(head.base).breakage();
        require(breakage.isPresent(), ONE_ALERT_FOR_A_RED_BASE, "the base was called red, and never was");
        breakage.ifPresent(held -> {
            // The base may have been mended and broken again since the head took it in.
            Breakage spell = base.version(base.tip()).breakage().orElse(held);
            require(
                    !alerts
                            || !spell.reported
                            || spell.waiting.entrySet().stream().allMatch(Blame::wasTakenInHand),
                    ONE_ALERT_FOR_A_RED_BASE,
                    "the same red spell was reported again");
            spell.reported |= alerts;
            spell.waiting.put(head, item);
            held.waiting.put(head, item);
        });
    }

    private static boolean wasTakenInHand(Map.Entry<Commit, Item> waiting) {
        return waiting.getValue().referee.blame.touchedAt.isAfter(waiting.getKey().pushedAt);
    }

    private void require(boolean holds, Property property, String otherwise) {
        scene.require(holds, property, item.key, otherwise);
    }
}
