/** Gitea as a forge, and as a board whose columns are labels. */
@NullMarked
package dev.sluice.gitea;

import org.jspecify.annotations.NullMarked;
