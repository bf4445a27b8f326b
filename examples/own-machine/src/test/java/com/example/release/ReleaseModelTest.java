package com.example.release;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.example.release.Release.Approve;
import com.example.release.Release.Deploy;
import com.example.release.Release.Deployed;
import com.example.release.Release.Edit;
import com.example.release.Release.Event;
import com.example.release.Release.Facts;
import com.example.release.Release.Ship;
import com.example.release.Release.State;
import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Action;
import dev.sluice.fsm.check.Checker;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Report;
import dev.sluice.fsm.check.Situation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReleaseModelTest {
    /** The world is the number of deploys under way. */
    static class Team implements Environment<State, Facts, Event, Deploy, Integer> {
        @Override
        public Integer initialWorld() {
            return 0;
        }

        @Override
        public List<Action<Event, Integer>> actions(Situation<State, Facts, Integer> now) {
            int deploys = now.world();
            int revision = now.facts().revision();
            List<Action<Event, Integer>> actions = new ArrayList<>();
            actions.add(Action.sending("author", "edits", new Edit(), deploys));
            actions.add(Action.sending("author", "ships", new Ship(), deploys));
            actions.add(Action.sending("reviewer", "approves", new Approve(revision), deploys));
            actions.add(Action.sending("reviewer", "approves an old revision", new Approve(revision - 1), deploys));
            if (deploys > 0) {
                actions.add(Action.sending("cluster", "is healthy", new Deployed(true), deploys - 1));
                actions.add(Action.sending("cluster", "is sick", new Deployed(false), deploys - 1));
            }
            return actions;
        }

        @Override
        public Integer react(Integer deploys, Decision.Taken<State, Facts, Deploy> taken) {
            return deploys + taken.effects().size();
        }

        /** Revisions grow for ever, but all that matters is whether the approved one is current. */
        @Override
        public Object key(Situation<State, Facts, Integer> now) {
            return List.of(now.state(), isApproved(now.facts()), now.world());
        }
    }

    static boolean isApproved(Facts facts) {
        return facts.approved() == facts.revision();
    }

    static Report check(Machine<State, Facts, Event, Deploy> machine) {
        return Checker.of(machine, Facts.INITIAL, new Team())
                .always("one deploy at a time", now -> now.world() <= 1)
                .always("ships what was approved", now -> now.world() == 0 || isApproved(now.facts()))
                .sometimes("goes live", now -> now.state() == State.LIVE)
                .everyRowFires()
                .noDeadEnds()
                .run();
    }

    @Test
    void everyPropertyHolds() {
        check(Release.MACHINE).assertPassed();
    }

    @Test
    void withoutItsGuardAnOldApprovalShips() {
        Report report = check(Release.MACHINE.withoutGuard("revision is current"));

        assertEquals("""
                1. reviewer: approves an old revision => 'approve' to APPROVED
                2. author: ships => 'ship' to SHIPPING / Deploy[revision=1]
                """,
                report.result("ships what was approved").counterexample().orElseThrow().toString());
    }
}
