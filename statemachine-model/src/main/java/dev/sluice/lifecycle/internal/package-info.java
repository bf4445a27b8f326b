/** How the engine runs the lifecycle. Not part of the API. */
@NullMarked
package dev.sluice.lifecycle.internal;

import org.jspecify.annotations.NullMarked;
