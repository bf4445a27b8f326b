/** Draws and checks Sluice's own two machines, for the command line and the generated pages. */
@NullMarked
package dev.sluice.docs.internal;

import org.jspecify.annotations.NullMarked;
