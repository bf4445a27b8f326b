/** Tells people what has happened, and why a ticket waits. */
@NullMarked
package dev.sluice.runner.internal.engine.report;

import org.jspecify.annotations.NullMarked;
