/** Stand-ins for Slack and Discord. */
@NullMarked
package dev.sluice.simulators.chat;

import org.jspecify.annotations.NullMarked;
