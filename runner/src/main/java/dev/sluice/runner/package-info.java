/** What a host gives to {@code dev.sluice.Sluice}, and what it gets back. */
@NullMarked
package dev.sluice.runner;

import org.jspecify.annotations.NullMarked;
