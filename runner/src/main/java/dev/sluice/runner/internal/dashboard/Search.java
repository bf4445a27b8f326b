package dev.sluice.runner.internal.dashboard;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the cards that have all of some words, whatever their case and accents, and ranks them. */
final class Search {
    private static final Pattern WORD = Pattern.compile("[^\\s\\p{Z}]+");
    private static final int EXCERPT_LENGTH = 100;
    private static final int EXCERPT_LEAD = 30;

    /** Where a card has the words, the best place first. */
    private enum Rank {
        KEY,
        START_OF_KEY,
        TITLE,
        DESCRIPTION,
        STATUS
    }

    private record Match(Tile tile, Rank rank) {}

    private final List<String> words;

    Search(String text) {
        words = WORD.matcher(fold(text)).results().map(MatchResult::group).toList();
    }

    /** With no words, every card as it was given. */
    List<Tile> in(List<Tile> tiles) {
        if (words.isEmpty()) {
            return tiles;
        }
        List<Match> matches = new ArrayList<>();
        tiles.forEach(tile -> rank(tile).ifPresent(rank -> matches.add(new Match(tile, rank))));
        return matches.stream()
                .sorted(Comparator.comparing(Match::rank)
                        .thenComparingInt(match -> match.rank == Rank.START_OF_KEY
                                ? match.tile.key().length()
                                : 0)
                        .thenComparing(Match::tile, Tile.ORDER))
                .map(Match::tile)
                .toList();
    }

    /** The passage of the description that has a word which the title lacks. */
    Optional<String> excerpt(Tile tile) {
        List<String> wanted = lacking(words, tile.key() + " " + tile.title());
        if (wanted.isEmpty()) {
            return Optional.empty();
        }
        String text = tile.description();
        int from = 0;
        for (var word = WORD.matcher(text); word.find(); ) {
            if (wanted.stream().anyMatch(fold(word.group())::contains)) {
                String passage = text.substring(from, Math.min(text.length(), word.start() + 4 * EXCERPT_LENGTH));
                return Optional.of((from > 0 ? "…" : "") + Format.line(passage, EXCERPT_LENGTH));
            }
            from = startOfWordAfter(text, Math.max(from, word.end() - EXCERPT_LEAD), word.end());
        }
        return Optional.empty();
    }

    private static int startOfWordAfter(String text, int position, int latest) {
        int start = position;
        while (start > 0 && start < latest && !Character.isWhitespace(text.charAt(start - 1))) {
            start++;
        }
        return start;
    }

    private Optional<Rank> rank(Tile tile) {
        String key = fold(tile.key());
        // People leave out a key's prefix, and write # before any number.
        String number = key.substring(Math.max(key.lastIndexOf('-'), key.lastIndexOf('#')) + 1);
        List<String> others = words.stream()
                .filter(word -> !word.equals(key) && !word.equals(number) && !word.equals("#" + number))
                .toList();
        List<String> notInTitle = lacking(others, key + " " + tile.title());
        List<String> notInText = lacking(notInTitle, tile.description());
        String status = String.join(
                " ",
                tile.project(),
                tile.column(),
                tile.label(),
                tile.state(),
                tile.waitingFor().orElse(""));
        if (!lacking(notInText, tile.priority() == Priority.NONE ? status : status + " " + tile.priority())
                .isEmpty()) {
            return Optional.empty();
        }
        if (others.size() < words.size()) {
            return Optional.of(Rank.KEY);
        }
        if (words.size() == 1 && key.startsWith(words.get(0))) {
            return Optional.of(Rank.START_OF_KEY);
        }
        return Optional.of(notInTitle.isEmpty() ? Rank.TITLE : notInText.isEmpty() ? Rank.DESCRIPTION : Rank.STATUS);
    }

    private static List<String> lacking(List<String> words, String text) {
        if (words.isEmpty()) {
            return words;
        }
        String folded = fold(text);
        return words.stream().filter(word -> !folded.contains(word)).toList();
    }

    /** Upper case makes one of ß and ss. The letters that are replaced have no accent that Unicode can take off. */
    private static String fold(String text) {
        StringBuilder bare = new StringBuilder(text.length());
        String apart = Normalizer.normalize(text, Normalizer.Form.NFKD);
        for (int i = 0; i < apart.length(); i++) {
            char letter = apart.charAt(i);
            int type = Character.getType(letter);
            if (type != Character.NON_SPACING_MARK && type != Character.FORMAT) {
                bare.append(letter);
            }
        }
        return bare.toString()
                .toUpperCase(Locale.ROOT)
                .replace('Ø', 'O')
                .replace('Ł', 'L')
                .replace('Đ', 'D')
                .replace('’', '\'')
                .replace("Æ", "AE")
                .replace("Œ", "OE");
    }
}
