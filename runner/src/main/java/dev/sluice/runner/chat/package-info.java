/** Slack and Discord as a {@link dev.sluice.port.Chat}. */
@NullMarked
package dev.sluice.runner.chat;

import org.jspecify.annotations.NullMarked;
