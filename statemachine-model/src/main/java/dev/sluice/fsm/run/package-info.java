/** Runs a machine, for programs that don't want to write the loop. */
@NullMarked
package dev.sluice.fsm.run;

import org.jspecify.annotations.NullMarked;
