/** The board and the forge that live in the state folder, so that Sluice needs no account anywhere. */
@NullMarked
package dev.sluice.runner.internal.local;

import org.jspecify.annotations.NullMarked;
