/** The operator's registry mirrors, rewritten for a job's empty home without credentials or anything that runs code. */
@NullMarked
package dev.sluice.runner.internal.mirrors;

import org.jspecify.annotations.NullMarked;
