package dev.sluice.runner.internal.local;

import dev.sluice.runner.internal.sandbox.Confiner;

/** The shell command that stands for CI, and the sandbox that it runs in. */
public record CheckCommand(String script, Confiner confiner) {}
