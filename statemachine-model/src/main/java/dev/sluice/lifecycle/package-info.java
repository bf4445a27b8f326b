/** The lifecycle: a machine that takes a card from Ready through a gated merge to a verified Done. */
@NullMarked
package dev.sluice.lifecycle;

import org.jspecify.annotations.NullMarked;
