/** What the engine holds in memory, as loaded from the database. */
@NullMarked
package dev.sluice.runner.internal.engine.state;

import org.jspecify.annotations.NullMarked;
