package dev.sluice.fsm;

import java.util.List;

/**
 * Where a request is asked or a timer started.
 *
 * @param by the row, entry or exit that does it, in a message's words
 * @param places those that the declaration names, which own the wait unless others are declared to; none on an exit
 * @param landings the leaves that the machine may be in just after
 * @param again whether it is a row that only the end of this same wait triggers
 */
record Beginning<S extends Enum<S>>(Wait begun, String by, List<Place<S>> places, List<S> landings, boolean again) {}
