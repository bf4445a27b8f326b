/** Reads {@code sluice.yaml} into the values that a host would build in code. */
@NullMarked
package dev.sluice.runner.internal.config;

import org.jspecify.annotations.NullMarked;
