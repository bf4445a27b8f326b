package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.workflow.internal.Prose;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the names that reach git's command line, so that none can be an option, a range or a way out of a folder. */
final class GitNames {
    private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}");

    private static final Pattern NOT_IN_A_BRANCH =
            Pattern.compile("^$|^[-/.]|[/.]$|\\.\\.|//|/\\.|@\\{|^@$|^HEAD$|\\.lock(/|$)|[\\p{Cntrl} ~^:?*\\[\\\\]");

    private static final Pattern KEY = Pattern.compile("([A-Za-z][A-Za-z0-9]*-\\d+)(-[0-9a-f]{6})*$");

    private GitNames() {}

    /** The ticket's key as its branch spells it, whatever the prefix, or else the last part of the branch's name. */
    static String key(String branch) {
        Matcher key = KEY.matcher(branch);
        return key.find() ? key.group(1) : branch.substring(branch.lastIndexOf('/') + 1);
    }

    static String branch(String name) {
        if (NOT_IN_A_BRANCH.matcher(name).find() || name.length() > 200) {
            throw ServiceException.rejected("\"" + Prose.line(name, 80) + "\" can't be the name of a branch");
        }
        return name;
    }

    static boolean isCommit(String id) {
        return COMMIT.matcher(id).matches();
    }

    static String commit(String id) {
        if (!isCommit(id)) {
            throw ServiceException.rejected("\"" + Prose.line(id, 80) + "\" isn't the full id of a commit");
        }
        return id;
    }

    /** A short file name for any text. */
    static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** One file name for each branch. It has no percent sign, which tools that treat paths as URLs get wrong. */
    static String file(String branch) {
        return URLEncoder.encode(branch(branch), StandardCharsets.UTF_8)
                .replace("%2F", "+")
                .replace('%', '=');
    }
}
