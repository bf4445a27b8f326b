/** The operator's pages, metrics and health check, served on loopback. Its templates are in {@code src/main/jte}. */
@NullMarked
package dev.sluice.runner.internal.dashboard;

import org.jspecify.annotations.NullMarked;
