/** How a jar adds a board, a forge or a chat to the command line, and reads its part of the configuration. */
@NullMarked
package dev.sluice.plugin;

import org.jspecify.annotations.NullMarked;
