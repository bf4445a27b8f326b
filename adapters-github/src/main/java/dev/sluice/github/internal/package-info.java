/** How the GitHub forge and board talk to GitHub. Not part of the API. */
@NullMarked
package dev.sluice.github.internal;

import org.jspecify.annotations.NullMarked;
