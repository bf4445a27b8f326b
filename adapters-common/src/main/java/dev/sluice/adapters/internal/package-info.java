/** What the adapters share. Not part of the API. */
@NullMarked
package dev.sluice.adapters.internal;

import org.jspecify.annotations.NullMarked;
