/** Carries what an engine and its workers say over Temporal. Only this package needs Temporal's SDK. */
@NullMarked
package dev.sluice.runner.internal.temporal;

import org.jspecify.annotations.NullMarked;
