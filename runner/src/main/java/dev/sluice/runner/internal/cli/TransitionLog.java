package dev.sluice.runner.internal.cli;

import dev.sluice.runner.Listener;
import dev.sluice.runner.Transition;

/** Prints a line for each transition that is worth a person's time. */
record TransitionLog(Terminal terminal, boolean withProject) implements Listener {
    @Override
    public void onTransition(Transition step) {
        if (!step.routine()) {
            String ticket = withProject ? step.project() + "/" + step.key() : step.key();
            terminal.out().println(Phrases.time(step.at()) + "  " + ticket + "  " + Phrases.oneLine(step.story()));
        }
    }
}
