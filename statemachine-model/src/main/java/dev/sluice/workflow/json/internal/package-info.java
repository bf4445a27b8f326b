/** What the JSON module shares with the runner. Not part of the API. */
@NullMarked
package dev.sluice.workflow.json.internal;

import org.jspecify.annotations.NullMarked;
