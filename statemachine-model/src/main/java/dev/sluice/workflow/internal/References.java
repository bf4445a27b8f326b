package dev.sluice.workflow.internal;

import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Rewords the references that would close an issue, move another ticket or call a person or a bot. Links stay whole. */
final class References {
    /** Gitea also reopens an issue at a word, and takes {@code !12} for {@code #12}. */
    private static final String CLOSES = "clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|reopen(?:s|ed)?";

    /** Linear has more words that finish an issue than GitHub, and others that only move it. */
    private static final String FINISHES = "complet(?:e[sd]?|ing)|implement(?:s|ed|ing)?|linear issue";

    private static final String MOVES = "refs?|references|part of|relate[sd] to|contributes to|towards?";
    private static final String WORD = "(?i)(?<![a-z0-9])(?:(" + CLOSES + ")|(" + FINISHES + ")|" + MOVES + ")";
    private static final String KEY = "\\b[A-Za-z][A-Za-z0-9]{0,9}-\\d++(?![\\w-]|\\.\\w)";
    private static final String ISSUE = "(?:(?:[\\w.-]{1,100}+/)?[\\w.-]{0,100}+[#!]\\d++\\b|" + KEY + ")";

    private static final Pattern PHRASE =
            Pattern.compile(WORD + "[\\s:*_`\\[(<]{1,20}+" + ISSUE + "(?:(?:[\\s,&`]|and){1,8}" + ISSUE + "){0,100}+");
    private static final Pattern NUMBER = Pattern.compile("(?i)(?:([#!])|\\b(GH)-)(?=\\d)");
    private static final Pattern BEFORE_A_LINK = Pattern.compile(
            WORD + "[*_`:]{0,4}\\s++"
                    + "(?=(?:\\[[^\\]\\n]{1,100}])?[(<]?https?://(?:(linear\\.app/\\S{1,100}/issue/)|\\S{1,200}/(?:issues|pulls?)/\\d))");
    private static final Pattern ANY_KEY = Pattern.compile(KEY);

    /** Names of standards and models, which only look like keys. GitHub's own form is dealt with as an issue. */
    private static final Pattern NOT_A_TEAM = Pattern.compile(
            "GH|UTF|UCS|SHA|MD|CRC|AES|RSA|ISO|IEC|IEEE|RFC|PEP|JEP|JSR|ECMA|CVE|CWE|TLS|HTTP|GPT|[AL]?GPL|BSD|COVID|X86|ARM"
                    + "|RS|UTC|GMT|FIPS|NIST|ANSI|ITU|EAN|UPC|IP|USB|PKCS|BCP|WCAG|CP|LATIN|WINDOWS");

    private static final Pattern FENCE = Pattern.compile(" {0,3}(`{3,}+(?!.*`)|~{3,}+).*", Pattern.DOTALL);
    private static final String SPAN = "(?<![`\\\\])(`++).{1,2000}?(?<!`)\\1(?!`)";
    private static final Pattern SPANS = Pattern.compile(SPAN);
    private static final String MENTION =
            "(?<![\\p{Alnum}/@])(?<!\\p{Alnum}[_.+-])@[A-Za-z0-9][A-Za-z0-9-]*+(?!/\\w|\\.\\w|_\\w)";
    private static final Pattern INLINE = Pattern.compile(SPAN + "|https?://\\S++|" + MENTION + "|(?<![/-])" + KEY);
    private static final Pattern INLINE_WITHOUT_SPANS =
            Pattern.compile("https?://\\S++|" + MENTION + "|(?<![/-])" + KEY);

    /** Workflows look for these names in the raw text, so code formatting doesn't hide them. */
    private static final Pattern BOT = Pattern.compile(
            "(?i)(?<![\\w/])@(?=(?:claude|codex|copilot|cursor|coderabbitai|gemini-cli|mergify(?:io)?|bors|[a-z-]{2,30}bot)(?![\\w/-]))");

    private final String ownKey;

    References(String ownKey) {
        this.ownKey = ownKey;
    }

    String defused(String text) {
        String safe = BEFORE_A_LINK
                .matcher(text)
                .replaceAll(word -> word.group(1) != null || word.group(3) != null ? "$0ticket " : "$0");
        safe = PHRASE.matcher(safe).replaceAll(this::broken);
        return outsideCode(BOT.matcher(safe).replaceAll("(at)"));
    }

    /** A word and the issues that follow it, with a space in each that the word would act on. */
    private String broken(MatchResult phrase) {
        boolean closes = phrase.group(1) != null;
        boolean finishes = closes || phrase.group(2) != null;
        String words = closes ? NUMBER.matcher(phrase.group()).replaceAll("$1$2 ") : phrase.group();
        return ANY_KEY.matcher(words).replaceAll(found -> {
            String key = found.group();
            String team = team(key);
            boolean isKey = isOfOwnTeam(key)
                    || (team.matches("[A-Z][A-Z0-9]+")
                            && !NOT_A_TEAM.matcher(team).matches());
            return isKey && (finishes || !key.equalsIgnoreCase(ownKey)) ? key.replace('-', ' ') : key;
        });
    }

    /** After a backtick with no partner, the forge may pair the paragraph's others differently, so none is relied on. */
    private String outsideCode(String text) {
        StringJoiner lines = new StringJoiner("\n");
        String fence = "";
        boolean unpaired = false;
        for (String line : text.split("\n", -1)) {
            String marker = FENCE.matcher(line).matches() ? FENCE.matcher(line).replaceFirst("$1") : "";
            if (!fence.isEmpty()) {
                fence = marker.startsWith(fence) && line.strip().equals(marker) ? "" : fence;
                lines.add(line);
            } else if (!marker.isEmpty()) {
                fence = marker;
                lines.add(line);
            } else {
                unpaired = !line.isBlank()
                        && (unpaired || SPANS.matcher(line).replaceAll("").contains("`"));
                lines.add(inline(line, unpaired));
            }
        }
        return lines.toString();
    }

    private String inline(String line, boolean unpaired) {
        return (unpaired ? INLINE_WITHOUT_SPANS : INLINE).matcher(line).replaceAll(found -> {
            String token = found.group();
            if (token.startsWith("@")) {
                boolean touchesMarkup = line.startsWith("`", found.end())
                        || line.startsWith("@", found.end())
                        || line.startsWith("`", found.start() - 1)
                        || line.startsWith("\\", found.start() - 1);
                return unpaired || touchesMarkup ? "(at)" + token.substring(1) : "`$0`";
            }
            return ANY_KEY.matcher(token).matches() && isOfOwnTeam(token) && !token.equalsIgnoreCase(ownKey)
                    ? token.replace('-', ' ')
                    : "$0";
        });
    }

    /** A team of one letter counts only as it is spelled, since {@code t-1} is arithmetic. */
    private boolean isOfOwnTeam(String key) {
        String team = team(key);
        return team.length() > 1 ? team.equalsIgnoreCase(team(ownKey)) : team.equals(team(ownKey));
    }

    private static String team(String key) {
        return key.substring(0, Math.max(key.lastIndexOf('-'), 0));
    }
}
