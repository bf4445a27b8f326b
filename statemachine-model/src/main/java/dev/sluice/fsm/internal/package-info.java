/** Algorithms that Sluice's own packages share. Not part of the API. */
@NullMarked
package dev.sluice.fsm.internal;

import org.jspecify.annotations.NullMarked;
