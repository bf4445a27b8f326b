/** Reads boards, forges, chats, jobs and orders, and turns what it finds into events. */
@NullMarked
package dev.sluice.runner.internal.engine.observe;

import org.jspecify.annotations.NullMarked;
