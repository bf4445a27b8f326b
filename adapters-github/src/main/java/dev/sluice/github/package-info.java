/** GitHub as Sluice's forge, and GitHub Projects as its board. */
@NullMarked
package dev.sluice.github;

import org.jspecify.annotations.NullMarked;
