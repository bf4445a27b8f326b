/** The entry point for a host that embeds the runner. */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;
