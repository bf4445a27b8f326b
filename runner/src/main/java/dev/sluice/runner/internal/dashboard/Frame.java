package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Trouble;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What every page shows around its content. */
record Frame(Instant now, boolean paused, Optional<String> fault, List<Trouble> troubles, long needingPerson) {
    /** A trouble that several projects share is said once, under all their names. */
    Collection<Trouble> banners() {
        Map<String, Trouble> byText = new LinkedHashMap<>();
        troubles.forEach(trouble -> byText.merge(
                trouble.text(),
                trouble,
                (first, next) -> new Trouble(
                        first.project() + ", " + next.project(), first.text(), first.since(), first.needsPerson())));
        return byText.values();
    }
}
