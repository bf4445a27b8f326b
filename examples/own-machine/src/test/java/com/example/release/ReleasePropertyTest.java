package com.example.release;

import com.example.release.Release.Approve;
import com.example.release.Release.Deploy;
import com.example.release.Release.Deployed;
import com.example.release.Release.Edit;
import com.example.release.Release.Event;
import com.example.release.Release.Facts;
import com.example.release.Release.Ship;
import com.example.release.Release.State;
import dev.sluice.fsm.jqwik.Walk;
import dev.sluice.fsm.jqwik.Walks;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ReleasePropertyTest {
    @Provide
    Arbitrary<Walk<State, Facts, Event, Deploy>> walks() {
        return Walks.of(Release.MACHINE, Facts.INITIAL).over(Arbitraries.of(
                new Edit(), new Approve(1), new Approve(2), new Ship(), new Deployed(true), new Deployed(false)));
    }

    @Property(seed = "1")
    void onlyAnApprovedRevisionLeavesDraft(@ForAll("walks") Walk<State, Facts, Event, Deploy> walk) {
        walk.always("approved", (state, facts) -> state == State.DRAFT || facts.approved() == facts.revision())
                .coverEveryRow();
    }
}
