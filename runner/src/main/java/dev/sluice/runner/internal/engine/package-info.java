/** The one loop: observe, decide, commit, act. It decides nothing about a ticket itself; its machine does. */
@NullMarked
package dev.sluice.runner.internal.engine;

import org.jspecify.annotations.NullMarked;
