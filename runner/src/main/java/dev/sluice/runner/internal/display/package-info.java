/** What the command line and the dashboard show alike. */
@NullMarked
package dev.sluice.runner.internal.display;

import org.jspecify.annotations.NullMarked;
