/** The {@code sluice} command. It reaches the engine only through {@code dev.sluice.Sluice}, as any host does. */
@NullMarked
package dev.sluice.runner.internal.cli;

import org.jspecify.annotations.NullMarked;
