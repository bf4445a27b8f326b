/** Measures Sluice's speed. */
@NullMarked
package dev.sluice.benchmarks;

import org.jspecify.annotations.NullMarked;
