/** Puts the parts together for {@code Sluice}, and gives the engine its lock and its threads. */
@NullMarked
package dev.sluice.runner.internal.assembly;

import org.jspecify.annotations.NullMarked;
