/** Gathers a ticket's change for a person to review. */
@NullMarked
package dev.sluice.runner.internal.review;

import org.jspecify.annotations.NullMarked;
