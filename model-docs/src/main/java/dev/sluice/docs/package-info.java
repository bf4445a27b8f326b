/** Draws any machine as Mermaid or DOT, and tabulates it as Markdown. */
@NullMarked
package dev.sluice.docs;

import org.jspecify.annotations.NullMarked;
