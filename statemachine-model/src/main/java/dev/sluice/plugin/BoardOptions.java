package dev.sluice.plugin;

import java.util.List;
import java.util.Optional;

/** A board's keys, and what the rest of its project says about it. */
public interface BoardOptions extends Options {
    /**
     * The label that marks Sluice's cards, or empty for every card. It reads the keys {@code label} and {@code scope}, which
     * the provider must declare. A workflow that would take a whole board is refused, unless {@code scope} is {@code all}.
     */
    Optional<String> label();

    /** A guess at the repository of the board's issues, as owner/name: the forge's {@code repository}, or else from {@code repo}. */
    Optional<String> repository();

    /** The names of the columns that the project's workflow needs, in order. */
    List<String> columns();

    /** The name of the column of finished work. */
    String doneColumn();
}
