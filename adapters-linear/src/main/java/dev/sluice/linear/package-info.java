/** A Linear team as a {@link dev.sluice.port.Board}. */
@NullMarked
package dev.sluice.linear;

import org.jspecify.annotations.NullMarked;
