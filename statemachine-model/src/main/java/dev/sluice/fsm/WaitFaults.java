package dev.sluice.fsm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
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
            } else {
                owners.forEach(owner -> checkTaken(beginning, owner));
            }
        }
    }

    /** Some row must take each kind of reply, or the timer, somewhere that the machine can be while it waits. */
    private void checkTaken(Beginning<S> beginning, Place<S> owner) {
        Set<S> waiting = reachableWithin(chart.nesting.leaves(owner), beginning);
        if (waiting.isEmpty()) {
            return;
        }
        Wait wait = beginning.begun();
        List<Trigger> takers = waiting.stream()
                .flatMap(leaf -> table.rows(leaf).stream())
                .map(flat -> flat.row().trigger())
                .filter(trigger -> ends(trigger, wait))
                .toList();
        if (wait instanceof Request<?, ?, ?> request) {
            untaken(request.replyType(), takers)
                    .forEach(kind -> faults.add(beginning.by() + " asks " + wait.title() + ", but no row in " + owner
                            + " takes its reply " + kind.getSimpleName() + " with onReply"));
        } else if (takers.isEmpty()) {
            faults.add(beginning.by() + " starts " + wait.title() + ", but no row in " + owner + " comes after it");
        }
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

    private Set<S> reachableWithin(Set<S> owned, Beginning<S> beginning) {
        Set<S> reached = new HashSet<>(beginning.landings());
        reached.retainAll(owned);
        Deque<S> frontier = new ArrayDeque<>(reached);
        while (!frontier.isEmpty()) {
            table.rows(frontier.remove()).stream()
                    .map(FlatRow::to)
                    .filter(to -> owned.contains(to) && reached.add(to))
                    .forEach(frontier::add);
        }
        return reached;
    }

    private void checkRow(Row<S, F, E, X> row) {
        String subject = "row '" + row + "'";
        checkCancels(subject, row.deeds());
        if (row.trigger() instanceof Trigger.Reply reply) {
            checkAwaits(row, reply.request());
        } else if (row.trigger() instanceof Trigger.After after) {
            checkAwaits(row, after.timer());
        } else if (row.trigger() instanceof Trigger.Stale) {
            if (chart.requests.values().stream().noneMatch(request -> related(request.replyType(), row.eventType()))) {
                faults.add(
                        subject + " takes a stale " + row.eventType().getSimpleName() + ", which answers no request");
            }
        } else {
            chart.requests.values().stream()
                    .filter(request ->
                            request.isNumbered() && request.replyType().isAssignableFrom(row.eventType()))
                    .findFirst()
                    .ifPresent(request -> faults.add(subject + " would take a stale reply to " + request.title()
                            + " like a current one; declare it with onReply or onStale"));
        }
    }

    private void checkAwaits(Row<S, F, E, X> row, Wait wait) {
        List<Place<S>> owners = chart.owners(wait.name());
        if (isBegun("row '" + row + "' waits for", wait)
                && Collections.disjoint(row.from(), chart.nesting.leaves(owners))) {
            faults.add("row '" + row + "' waits for " + wait.title() + " outside its owners " + owners);
        }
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
        boolean timer = wait instanceof Timer;
        boolean begun = (timer ? chart.timers : chart.requests).containsKey(wait.name());
        if (!begun) {
            faults.add(use + " " + wait.title() + ", which no row or entry " + (timer ? "starts" : "asks"));
        }
        return begun;
    }

    private static boolean ends(Trigger trigger, Wait wait) {
        return (trigger instanceof Trigger.Reply reply && reply.request().name().equals(wait.name()))
                || (trigger instanceof Trigger.After after
                        && after.timer().name().equals(wait.name()));
    }

    private static boolean related(Class<?> one, Class<?> other) {
        return one.isAssignableFrom(other) || other.isAssignableFrom(one);
    }

    private static String by(List<? extends Beginning<?>> beginnings) {
        return beginnings.stream().map(Beginning::by).distinct().collect(Collectors.joining(" and "));
    }
}
