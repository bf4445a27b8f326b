/** The pipeline: an agent develops, another reviews, Sluice opens the pull request, and a person merges it. */
@NullMarked
package dev.sluice.pipeline;

import org.jspecify.annotations.NullMarked;
