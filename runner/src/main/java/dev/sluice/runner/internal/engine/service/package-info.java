/** Calls services off the loop, and keeps track of their outages. */
@NullMarked
package dev.sluice.runner.internal.engine.service;

import org.jspecify.annotations.NullMarked;
