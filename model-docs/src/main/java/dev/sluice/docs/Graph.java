package dev.sluice.docs;

import dev.sluice.docs.Diagram.Node;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A diagram's nodes and arrows, and the ways to take a part of them.
 *
 * @param leaves by node, the leaves in which the machine is in it
 */
record Graph(List<Node> nodes, List<Arrow> arrows, Map<String, Set<?>> leaves) {
    Graph withoutRows(Predicate<String> unwanted) {
        return keeping(arrow -> !unwanted.test(arrow.row().name()), node -> true);
    }

    Graph withoutNode(String node) {
        Predicate<String> stays = other -> lineage(other).noneMatch(node::equals);
        List<Node> others =
                nodes.stream().filter(other -> stays.test(other.name())).toList();
        return new Graph(others, arrows, leaves)
                .keeping(arrow -> stays.test(arrow.from()) && stays.test(arrow.to()), other -> true);
    }

    Graph leaving(String node) {
        return keeping(arrow -> overlap(arrow.from(), node), other -> overlap(node, other));
    }

    /** Keeps the wanted arrows and their ends, the states of interest that inherit one, and what surrounds all those. */
    private Graph keeping(Predicate<Arrow> wanted, Predicate<String> ofInterest) {
        List<Arrow> kept = arrows.stream().filter(wanted).toList();
        Stream<String> ends = kept.stream().flatMap(arrow -> Stream.of(arrow.from(), arrow.to()));
        Stream<String> heirs = named(Node.Kind.STATE)
                .filter(ofInterest)
                .filter(state -> kept.stream().anyMatch(arrow -> overlap(arrow.from(), state)));
        Set<String> shown = new HashSet<>();
        Stream.concat(ends, heirs)
                .flatMap(this::lineage)
                .flatMap(this::initialChildren)
                .forEach(shown::add);
        // A group's entry and exit effects belong to the moves of its members, even if it has no row.
        nodes.stream()
                .filter(node ->
                        node.kind() == Node.Kind.GROUP && !Labels.effects(node).isEmpty())
                .map(Node::name)
                .filter(group ->
                        named(Node.Kind.STATE).filter(shown::contains).anyMatch(state -> overlap(state, group)))
                .forEach(shown::add);
        List<Node> part = nodes.stream()
                .filter(node -> shown.contains(node.name()))
                .map(node -> node.initialChild().flatMap(this::find).isPresent() ? node : node.withoutInitialChild())
                .toList();
        return new Graph(part, kept, leaves);
    }

    private boolean overlap(String one, String other) {
        return !Collections.disjoint(
                Objects.requireNonNull(leaves.get(one)), Objects.requireNonNull(leaves.get(other)));
    }

    private Stream<String> named(Node.Kind kind) {
        return nodes.stream().filter(node -> node.kind() == kind).map(Node::name);
    }

    /** The node, then its parent, and so on outwards. */
    private Stream<String> lineage(String node) {
        return Stream.concat(
                Stream.of(node), find(node).flatMap(Node::parent).stream().flatMap(this::lineage));
    }

    /** The node, then its initial child, and so on inwards. */
    private Stream<String> initialChildren(String node) {
        return Stream.concat(
                Stream.of(node), find(node).flatMap(Node::initialChild).stream().flatMap(this::initialChildren));
    }

    private Optional<Node> find(String name) {
        return nodes.stream().filter(node -> node.name().equals(name)).findFirst();
    }
}
