/** Runs each agent call as a job that outlives the runner. */
@NullMarked
package dev.sluice.runner.internal.job;

import org.jspecify.annotations.NullMarked;
