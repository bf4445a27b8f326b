/** The state folder and its SQLite database. */
@NullMarked
package dev.sluice.runner.internal.store;

import org.jspecify.annotations.NullMarked;
