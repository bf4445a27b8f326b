package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.Finding;
import dev.sluice.runner.Diff;
import dev.sluice.runner.internal.dashboard.ReviewRounds.Raised;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A finding in one of a diff's files.
 *
 * @param number its place among the latest round's findings
 * @param outdated whether the file has changed since the review, so that the line may be another by now
 */
record PlacedFinding(int number, Raised raised, int file, OptionalInt line, boolean outdated) {
    private static final Pattern LINE = Pattern.compile("`?(?::|#L|,? \\(?lines? )([1-9]\\d{0,8})(?!\\d)");
    private static final String DELIMITERS = " \t\n`'\"([<*,;";
    private static final Pattern ROOT = Pattern.compile("|\\./|[ab]/|/.*/|/");
    private static final int LONGEST_PATH = 1000;
    private static final int MOST_MENTIONS = 20;

    record Place(int file, OptionalInt line) {}

    /** Those of the latest round that name a file of the diff. */
    static List<PlacedFinding> among(Diff diff, ReviewRounds rounds) {
        List<String> paths = diff.files().stream().map(Diff.File::path).toList();
        List<PlacedFinding> placed = new ArrayList<>();
        for (int i = 0; i < rounds.findings().size(); i++) {
            Raised raised = rounds.findings().get(i);
            Optional<Place> place = raised.refuted() ? Optional.empty() : place(raised.finding(), paths);
            if (place.isPresent()) {
                int file = place.get().file();
                boolean outdated = raised.commit()
                        .filter(commit -> diff.pathsChangedSince(commit).contains(paths.get(file)))
                        .isPresent();
                placed.add(new PlacedFinding(i, raised, file, place.get().line(), outdated));
            }
        }
        return placed;
    }

    static List<PlacedFinding> in(int file, List<PlacedFinding> all) {
        return all.stream().filter(finding -> finding.file == file).toList();
    }

    static Optional<Place> place(Finding finding, List<String> paths) {
        List<Place> mentioned =
                mentions(finding.file().orElse("") + "\n" + finding.title() + "\n" + finding.detail(), paths);
        Optional<Integer> stated = finding.file().flatMap(name -> fileEnding(name.replace("`", ""), paths));
        if (stated.isEmpty()) {
            return mentioned.stream().findFirst();
        }
        return mentioned.stream()
                .filter(place -> finding.line().isEmpty() && place.file() == stated.get())
                .findFirst()
                .or(() -> Optional.of(new Place(stated.get(), finding.line())));
    }

    private static List<Place> mentions(String text, List<String> paths) {
        List<Place> places = new ArrayList<>();
        Matcher mention = LINE.matcher(text);
        for (int tried = 0; tried < MOST_MENTIONS && mention.find(); tried++) {
            OptionalInt line = OptionalInt.of(Integer.parseInt(mention.group(1)));
            fileEnding(text.substring(Math.max(0, mention.start() - LONGEST_PATH), mention.start()), paths)
                    .ifPresent(file -> places.add(new Place(file, line)));
        }
        return places;
    }

    /** The file that the end of a text names: by its path, perhaps below some root, or by an ending that no other path has. */
    private static Optional<Integer> fileEnding(String written, List<String> paths) {
        String text = paths.contains(written) ? written : written.replace('\\', '/');
        Optional<Integer> whole = IntStream.range(0, paths.size())
                .filter(i -> text.endsWith(paths.get(i))
                        && ROOT.matcher(lastWord(text.substring(
                                        0, text.length() - paths.get(i).length())))
                                .matches())
                .boxed()
                .max(Comparator.comparingInt(i -> paths.get(i).length()));
        String ending = "/" + lastWord(text);
        List<Integer> partly = IntStream.range(0, paths.size())
                .filter(i -> paths.get(i).endsWith(ending))
                .boxed()
                .toList();
        return whole.or(() -> partly.size() == 1 ? Optional.of(partly.get(0)) : Optional.empty());
    }

    private static String lastWord(String text) {
        int start = text.length();
        while (start > 0 && DELIMITERS.indexOf(text.charAt(start - 1)) < 0) {
            start--;
        }
        return text.substring(start);
    }

    boolean isAt(int lineNumber) {
        return !outdated && line.equals(OptionalInt.of(lineNumber));
    }

    /** For one that is shown above its file's lines. */
    String whyApart() {
        if (outdated) {
            return (line.isPresent() ? "Was at line " + line.getAsInt() + ". " : "")
                    + "The file has changed since that review.";
        }
        return line.isPresent() ? "At line " + line.getAsInt() + ", which isn't shown." : "";
    }
}
