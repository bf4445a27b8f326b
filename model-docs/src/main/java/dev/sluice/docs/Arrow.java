package dev.sluice.docs;

import dev.sluice.fsm.Row;

/** One row, from one of the places that it names. */
record Arrow(String from, String to, Diagram.Edge.Kind kind, Row<?, ?, ?, ?> row) {}
