package dev.sluice.runner.internal.git;

import dev.sluice.runner.Diff;
import dev.sluice.runner.internal.git.FileVersion.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Says what a file's lines don't show of its change. */
final class FileNotes {
    private static final String PLAIN = "100644";

    private FileNotes() {}

    static List<String> onMode(Difference difference) {
        TreeEntry before = difference.before();
        TreeEntry after = difference.after();
        if (before.exists() && after.exists() && !before.mode().equals(after.mode())) {
            return List.of("Was %s (%s), and is now %s (%s)."
                    .formatted(kind(before), before.mode(), kind(after), after.mode()));
        }
        TreeEntry entry = after.exists() ? after : before;
        boolean isWorthSaying =
                !entry.isFile() || (!before.exists() && !entry.mode().equals(PLAIN));
        return isWorthSaying ? List.of((after.exists() ? "This is " : "This was ") + kind(entry) + ".") : List.of();
    }

    private static String kind(TreeEntry entry) {
        return switch (entry.mode()) {
            case "100755" -> "an executable file";
            case "120000" -> "a symbolic link";
            case TreeEntry.GITLINK -> "a submodule";
            default -> "a plain file";
        };
    }

    static String tooLarge(long bytes) {
        return "At " + size(bytes) + " it is too large to show: the limit is " + size(Diff.LARGEST_FILE)
                + ". The patch has it.";
    }

    static String tooLong(int limit) {
        return String.format(Locale.ROOT, "It is too long to show: the limit is %,d lines. The patch has it.", limit);
    }

    static List<String> onContent(FileVersion before, FileVersion after) {
        List<String> notes = new ArrayList<>();
        if (before.form() != after.form() && after.form() != Form.ABSENT) {
            form(before).ifPresent(form -> notes.add("Before: " + form));
        }
        FileVersion shown = after.form() == Form.ABSENT ? before : after;
        form(shown).ifPresent(notes::add);
        if (shown.form() == Form.TEXT && shown.size() == 0) {
            notes.add("The file is empty.");
        } else if (before.form() == Form.TEXT
                && after.form() == Form.TEXT
                && before.text().equals(after.text())) {
            notes.add("It differs only in a secret's value, which isn't shown.");
        }
        if (after.lacksFinalNewline() && !before.lacksFinalNewline()) {
            notes.add("No newline at the end of the file.");
        } else if (before.lacksFinalNewline()
                && !after.lacksFinalNewline()
                && !after.text().isEmpty()) {
            notes.add("The file now ends with a newline.");
        }
        return notes;
    }

    private static Optional<String> form(FileVersion version) {
        String size = size(version.size());
        return switch (version.form()) {
            case ABSENT, TEXT, SUBMODULE -> Optional.empty();
            case LATIN_1 -> Optional.of("Not UTF-8, so it is shown as Latin-1.");
            case BINARY -> Optional.of("Binary, " + size + ".");
            case PARTLY_TEXT -> Optional.of("Not plain text, " + size + ". What can be read of it is shown.");
            case LFS -> Optional.of("Stored in Git LFS, " + size + ". Its pointer is shown.");
        };
    }

    private static String size(long bytes) {
        if (bytes < 1024) {
            return bytes + (bytes == 1 ? " byte" : " bytes");
        }
        return bytes < 1 << 20
                ? Math.round(bytes / 1024.0) + " KB"
                : String.format(Locale.ROOT, "%.1f MB", bytes / (double) (1 << 20));
    }
}
