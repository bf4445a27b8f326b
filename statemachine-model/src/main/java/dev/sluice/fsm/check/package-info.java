/** A model checker: it runs a machine's own {@code step} through everything that an environment can do. */
@NullMarked
package dev.sluice.fsm.check;

import org.jspecify.annotations.NullMarked;
