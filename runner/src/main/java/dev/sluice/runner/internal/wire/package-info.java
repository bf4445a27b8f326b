/** What an engine and its workers say to each other, as plain values. It knows nothing of Temporal. */
@NullMarked
package dev.sluice.runner.internal.wire;

import org.jspecify.annotations.NullMarked;
