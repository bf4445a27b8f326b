package dev.sluice.runner.internal.rules;

import dev.sluice.port.Card;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The start of a ticket's branch. The rest is made from the card's key, and ends in a digest if that name was taken. */
public record BranchPrefix(String text) {
    /** Unlike any other, it is taken to be Sluice's alone. Boards name their cards' branches with it. */
    public static final BranchPrefix USUAL = new BranchPrefix("agent/");

    private static final Pattern SOUND =
            Pattern.compile("(?!.*(\\.\\.|//|/\\.|\\.lock/))[A-Za-z0-9][A-Za-z0-9._/-]{0,59}");
    private static final Pattern RESERVED = Pattern.compile("(?i)(refs|heads|tags|remotes|origin|HEAD|set-aside)/");

    public static final Rule<String> WELL_FORMED = new Rule<>(
            "the start of a branch's name, such as feat/ or feat-: up to 60 ASCII letters, digits, dots, dashes,"
                    + " underscores and slashes, with a letter or a digit first, and without .., //, /. or .lock/",
            typed -> SOUND.matcher(of(typed).text).matches());

    public static final Rule<String> UNRESERVED = new Rule<>(
            "none of refs/, heads/, tags/, remotes/, origin/, HEAD/ and set-aside/, which git or Sluice would misread",
            typed -> !RESERVED.matcher(of(typed).text).lookingAt());

    /** One that ends in a letter or a digit would run into the key, so it gets a slash. */
    public static BranchPrefix of(String typed) {
        String text = typed.strip();
        return new BranchPrefix(text.matches(".*[A-Za-z0-9]") ? text + "/" : text);
    }

    /** What comes before the card's key in a branch's name. Empty if the name isn't made from that key. */
    public static Optional<BranchPrefix> in(String branch, Card card) {
        String key = card.key().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]", "-");
        if (!branch.contains(key)) {
            return Optional.empty();
        }
        String issue = card.key().startsWith("#") ? "(?:issue)?" : "";
        Matcher name = Pattern.compile("(.*?[/._-])" + issue + Pattern.quote(key) + "(?:-[0-9a-f]{6})*")
                .matcher(branch);
        return name.matches() ? Optional.of(new BranchPrefix(name.group(1))) : Optional.empty();
    }

    public boolean isUsual() {
        return equals(USUAL);
    }

    /** The branch for a card as its board shows it. A name that the board chose itself is kept. */
    public String branchFor(Card card) {
        return in(card.branch(), card)
                .filter(BranchPrefix::isUsual)
                .map(usual -> text + card.branch().substring(usual.text.length()))
                .orElse(card.branch());
    }
}
