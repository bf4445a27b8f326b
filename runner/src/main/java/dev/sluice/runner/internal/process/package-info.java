/** Runs a command under a supervisor that outlives the runner, keeps its deadline and ends its whole process tree. */
@NullMarked
package dev.sluice.runner.internal.process;

import org.jspecify.annotations.NullMarked;
