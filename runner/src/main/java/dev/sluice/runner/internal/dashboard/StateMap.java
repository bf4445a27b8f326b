package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.display.Tone;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lays out a workflow's states with one ticket's path marked. States stand in a column; arrows that skip ahead curve to
 * the right of it and arrows that go back curve to the left, so none crosses a state, whatever the machine.
 */
record StateMap(List<Box> boxes, List<Arrow> arrows, int height, String description) {
    static final int WIDTH = 320;
    static final int BOX_WIDTH = 124;
    static final int BOX_HEIGHT = 34;
    static final int LEFT = (WIDTH - BOX_WIDTH) / 2;
    private static final int PITCH = 60;
    private static final int MARGIN = 6;

    /** How a state or an arrow relates to the ticket. Later ones are drawn on top. */
    enum Mark {
        UNUSED,
        /** An arrow out of the ticket's state. */
        POSSIBLE,
        TAKEN,
        CURRENT;

        String css() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Box(String state, int top, Mark mark) {}

    record Arrow(String from, String to, String path, Mark mark, String hint) {}

    static StateMap of(ShownStates shown, List<Transition> journal, String current) {
        List<String> states = shown.tones().keySet().stream()
                .sorted(Comparator.comparing(state -> isAside(shown.tone(state))))
                .toList();
        List<Transition> moves = journal.stream()
                .filter(step -> !step.fromState().equals(step.toState()))
                .toList();
        List<String> path = Stream.concat(moves.stream().map(Transition::fromState), Stream.of(current))
                .toList();
        List<Box> boxes = states.stream()
                .map(state -> new Box(
                        state,
                        top(states.indexOf(state)),
                        state.equals(current) ? Mark.CURRENT : path.contains(state) ? Mark.TAKEN : Mark.UNUSED))
                .toList();
        List<Arrow> arrows = shown.moves().entrySet().stream()
                .map(move -> arrow(move.getKey(), move.getValue(), states, moves, current))
                .sorted(Comparator.comparing(Arrow::mark))
                .toList();
        return new StateMap(
                boxes,
                arrows,
                top(states.size() - 1) + BOX_HEIGHT + MARGIN,
                "State diagram. The path so far: "
                        + path.stream().map(Format::label).collect(Collectors.joining(", ")));
    }

    private static boolean isAside(Tone tone) {
        return tone == Tone.TROUBLE || tone == Tone.PARKED;
    }

    private static Arrow arrow(
            ShownStates.Move edge, Set<String> rows, List<String> states, List<Transition> moves, String current) {
        long times = moves.stream()
                .filter(step ->
                        step.fromState().equals(edge.from()) && step.toState().equals(edge.to()))
                .count();
        Mark mark = times > 0 ? Mark.TAKEN : edge.from().equals(current) ? Mark.POSSIBLE : Mark.UNUSED;
        String hint = Format.label(edge.from()) + " → " + Format.label(edge.to())
                + (times > 0 ? " (taken " + times + "×)" : "") + ": " + String.join(", ", rows);
        return new Arrow(
                edge.from(),
                edge.to(),
                path(states.indexOf(edge.from()), states.indexOf(edge.to()), states.size()),
                mark,
                hint);
    }

    private static String path(int from, int to, int count) {
        if (to == from + 1) {
            return "M" + WIDTH / 2 + " " + (top(from) + BOX_HEIGHT) + "V" + (top(to) - 1);
        }
        int outward = to > from ? 1 : -1;
        int side = WIDTH / 2 + outward * (BOX_WIDTH / 2 + 1);
        // A cubic curve reaches three quarters of the way to its control points.
        int reach = (LEFT - MARGIN) * 4 / 3;
        int bend = side + outward * reach * (Math.abs(to - from) + 1) / count;
        int start = top(from) + BOX_HEIGHT / 2 + outward * BOX_HEIGHT / 5;
        int end = top(to) + BOX_HEIGHT / 2 - outward * BOX_HEIGHT / 5;
        return "M" + side + " " + start + "C" + bend + " " + start + " " + bend + " " + end + " " + side + " " + end;
    }

    private static int top(int index) {
        return MARGIN + index * PITCH;
    }
}
