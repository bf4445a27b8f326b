/** A stand-in for Linear. */
@NullMarked
package dev.sluice.simulators.linear;

import org.jspecify.annotations.NullMarked;
