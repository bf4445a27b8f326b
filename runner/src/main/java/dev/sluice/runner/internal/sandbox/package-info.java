/** Confines the processes that may run an agent's code, with bubblewrap. */
@NullMarked
package dev.sluice.runner.internal.sandbox;

import org.jspecify.annotations.NullMarked;
