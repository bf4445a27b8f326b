/** State machines as immutable tables of rows, with a pure {@link dev.sluice.fsm.Machine#step step}. */
@NullMarked
package dev.sluice.fsm;

import org.jspecify.annotations.NullMarked;
