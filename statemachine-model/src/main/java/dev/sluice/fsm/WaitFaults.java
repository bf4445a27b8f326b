package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The mistakes among a machine's requests and timers that can be found without running it. */
final class WaitFaults<S extends Enum<S>, F, E, X> {
    private final Chart<S, F, E, X> chart;
    private final FlatTable<S, F, E, X> table;
    private final List<String> faults = new ArrayList<>();

    private WaitFaults(Machine<S, F, E, X> machine) {
        this.chart = machine.chart;
        this.table = machine.table;
    }

    static <S extends Enum<S>, F, E, X> List<String> of(Machine<S, F, E, X> machine) {
        WaitFaults<S, F, E, X> search = new WaitFaults<>(machine);
        if (machine.chart.waitsField == null && !machine.chart.beginnings.isEmpty()) {
            search.faults.add("it has requests or timers, so waitsIn must name the field of the facts that holds them");
        }
        machine.chart.allWaits().forEach(search::checkWait);
        machine.chart.rows.forEach(search::checkRow);
        machine.chart.entriesAndExits.forEach(crossing -> search.checkCancels(crossing.toString(), crossing.deeds()));
        search.checkAskings("the start", machine.table.startDeeds());
        machine.states().stream()
                .flatMap(leaf -> machine.table.rows(leaf).stream())
                .forEach(flat -> search.checkAskings("row '" + flat.row() + "'", flat.deeds()));
        machine.chart.claims.forEach(claim -> search.isBegun(claim.owner() + " owns", claim.owned()));
        return search.faults;
    }

    private void checkWait(Wait wait) {
        List<Beginning<S>> beginnings = chart.beginnings(wait.name());
        if (beginnings.stream().anyMatch(other -> !other.begun().origin.equals(wait.origin))) {
            faults.add("different requests or timers are named '" + wait + "', in " + by(beginnings));
            return;
        }
        if (wait instanceof Request<?, ?, ?> request
                && request.hasCancellation()
                && beginnings.stream()
                        .anyMatch(other -> !((Request<?, ?, ?>) other.begun()).path.equals(request.path))) {
            faults.add(by(beginnings) + " ask " + wait.title() + " over different fields of the facts, so its"
                    + " cancellation can't tell which to read; give each its own request");
        }
        if (beginnings.stream().allMatch(Beginning::again)) {
            faults.add(wait.title() + " is begun only again, by " + by(beginnings)
                    + "; an entry or another row must begin it first");
        }
        List<Place<S>> owners = chart.owners(wait.name());
        Set<S> owned = chart.nesting.leaves(owners);
        if (owners.stream()
                        .mapToInt(owner -> chart.nesting.leaves(owner).size())
                        .sum()
                > owned.size()) {
            faults.add(wait.title() + " has the overlapping owners " + owners + ", from " + by(beginnings)
                    + "; choose one with owner(…)");
            return;
        }
        for (Beginning<S> beginning : beginnings) {
            if (beginning.places().isEmpty()) {
                faults.add(beginning.by() + " begins " + wait.title() + ", which only a row or an entry may do");
            } else if (!owned.containsAll(beginning.landings())) {
                faults.add(beginning.by() + " begins " + wait.title() + " outside its owners " + owners);
            } else if (wait instanceof Request<?, ?, ?> request) {
                checkAnswered(beginning, request);
            } else {
                checkFollowed(beginning);
            }
        }
    }

    /** Wherever the machine can rest while the request is open, some row must take each kind of reply. */
    private void checkAnswered(Beginning<S> beginning, Request<?, ?, ?> request) {
        for (S leaf : table.reachable(beginning.landings(), flat -> !flat.closes(request))) {
            if (table.rows(leaf).stream().noneMatch(FlatRow::isInevitable)) {
                untaken(request.replyType(), takers(leaf, request).toList())
                        .forEach(kind -> faults.add(beginning.by() + " asks " + request.title() + ", but no row in "
                                + leaf + " takes its reply " + kind.getSimpleName() + " with onReply"));
            }
        }
    }

    /** A timer may matter in only some of its owner's states, but must matter in one. */
    private void checkFollowed(Beginning<S> beginning) {
        Wait timer = beginning.begun();
        for (Place<S> owner : chart.owners(timer.name())) {
            Set<S> owned = chart.nesting.leaves(owner);
            List<S> landings =
                    beginning.landings().stream().filter(owned::contains).toList();
            if (!landings.isEmpty()
                    && table.reachable(landings, flat -> owned.contains(flat.to())).stream()
                            .allMatch(leaf -> takers(leaf, timer).findAny().isEmpty())) {
                faults.add(
                        beginning.by() + " starts " + timer.title() + ", but no row in " + owner + " comes after it");
            }
        }
    }

    private Stream<Trigger> takers(S leaf, Wait wait) {
        return table.rows(leaf).stream()
                .map(FlatRow::row)
                .filter(row -> row.ends(wait))
                .map(Row::trigger);
    }

    /** A sealed type of reply is taken if each of its kinds is. */
    private static Stream<Class<?>> untaken(Class<?> reply, List<Trigger> takers) {
        if (takers.stream().anyMatch(trigger -> trigger.eventType().isAssignableFrom(reply))) {
            return Stream.empty();
        }
        return reply.isSealed() && !reply.isEnum() && !takers.isEmpty()
                ? Stream.of(reply.getPermittedSubclasses()).flatMap(kind -> untaken(kind, takers))
                : Stream.of(reply);
    }

    private void checkRow(Row<S, F, E, X> row) {
        String subject = "row '" + row + "'";
        checkCancels(subject, row.deeds());
        if (row.awaited().isPresent()) {
            checkAwaits(row, row.awaited().get());
        } else if (row.trigger() instanceof Trigger.Stale) {
            if (chart.requests.values().stream().noneMatch(request -> related(request.replyType(), row.eventType()))) {
                faults.add(
                        subject + " takes a stale " + row.eventType().getSimpleName() + ", which answers no request");
            }
        } else if (chart.isNumberedReply(row.eventType())) {
            faults.add(subject + " is on a request's numbered reply, so it needs onReply or onStale");
        }
    }

    private void checkAwaits(Row<S, F, E, X> row, Wait wait) {
        if (!isBegun("row '" + row + "' waits for", wait)) {
            return;
        }
        List<Place<S>> owners = chart.owners(wait.name());
        row.sources().stream()
                .filter(source -> Collections.disjoint(chart.nesting.leaves(source), chart.nesting.leaves(owners)))
                .forEach(source -> faults.add("in " + source + ", row '" + row + "' waits for " + wait.title()
                        + " outside its owners " + owners + "; name a wider one with owner(…)"));
    }

    private void checkCancels(String subject, List<Deed<F, X>> deeds) {
        for (Deed<F, X> deed : deeds) {
            if (deed instanceof Deed.Cancel<F, X> cancel) {
                isBegun(subject + " cancels", cancel.target());
            }
        }
    }

    /** An asking that ends before its effect has even been delivered is paid for and never used. */
    private void checkAskings(String subject, List<Deed<F, X>> deeds) {
        Set<String> asked = new HashSet<>();
        for (Deed<F, X> deed : deeds) {
            if (deed instanceof Deed.Ask<F, X> ask && !asked.add(ask.request().name())) {
                faults.add(subject + ", with the entries on its way, asks "
                        + ask.request().title() + " twice");
            } else if (deed instanceof Deed.Cancel<F, X> cancel
                    && asked.contains(cancel.target().name())) {
                faults.add(subject + ", with the entries on its way, asks "
                        + cancel.target().title() + " and cancels it");
            }
        }
    }

    private boolean isBegun(String use, Wait wait) {
        List<Beginning<S>> beginnings = chart.beginnings(wait.name());
        if (beginnings.isEmpty()) {
            faults.add(use + " " + wait.title() + ", which no row or entry "
                    + (wait instanceof Timer ? "starts" : "asks"));
        } else if (beginnings.stream()
                .noneMatch(beginning -> beginning.begun().origin.equals(wait.origin))) {
            faults.add(use + " " + wait.title() + ", but " + by(beginnings) + " begins another of that name");
        }
        return !beginnings.isEmpty();
    }

    private static boolean related(Class<?> one, Class<?> other) {
        return one.isAssignableFrom(other) || other.isAssignableFrom(one);
    }

    private static String by(List<? extends Beginning<?>> beginnings) {
        return beginnings.stream().map(Beginning::by).distinct().collect(Collectors.joining(" and "));
    }
}
