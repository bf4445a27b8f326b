/** Reads what jobs printed, for the command line and the dashboard. */
@NullMarked
package dev.sluice.runner.internal.log;

import org.jspecify.annotations.NullMarked;
