/** Puts events to the tickets' machines, and asks the scheduler which tickets go next. */
@NullMarked
package dev.sluice.runner.internal.engine.decide;

import org.jspecify.annotations.NullMarked;
