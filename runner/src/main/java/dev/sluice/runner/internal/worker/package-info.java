/** A worker: holds engines' jobs in its own folder, and runs each as the engine would run a local one. */
@NullMarked
package dev.sluice.runner.internal.worker;

import org.jspecify.annotations.NullMarked;
