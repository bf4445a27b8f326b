/** How the engine runs the pipeline. Not part of the API. */
@NullMarked
package dev.sluice.pipeline.internal;

import org.jspecify.annotations.NullMarked;
