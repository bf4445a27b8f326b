/** A model of one ticket's surroundings, and the properties that Sluice's machines must keep in them. */
@NullMarked
package dev.sluice.verify.internal;

import org.jspecify.annotations.NullMarked;
