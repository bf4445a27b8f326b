/** What a pull request's description and its squash commit say, given the repository's template. */
@NullMarked
package dev.sluice.runner.internal.description;

import org.jspecify.annotations.NullMarked;
