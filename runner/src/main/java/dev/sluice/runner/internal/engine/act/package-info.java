/** Carries out the effects in the outbox, off the loop. */
@NullMarked
package dev.sluice.runner.internal.engine.act;

import org.jspecify.annotations.NullMarked;
