/** Carries out the effects in the outbox, on worker threads. */
@NullMarked
package dev.sluice.runner.internal.engine.act;

import org.jspecify.annotations.NullMarked;
