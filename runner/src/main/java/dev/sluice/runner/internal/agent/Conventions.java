package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.BaseFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gathers the base's instructions for agents into one text for a prompt. The agent programs are kept from loading the
 * worktree's copies, through which a change could instruct its own reviewer.
 */
public final class Conventions {
    /** The files that some agent program loads as instructions. */
    static final List<String> NAMES = List.of(
            "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", "QWEN.md", "CONTEXT.md");

    private static final String RULES = ".claude/rules";
    private static final String CODEX_SETTINGS = ".codex/config.toml";

    /** Where Codex looks for skills. */
    static final List<String> SKILLS = List.of(".agents/skills", ".codex/skills");

    private static final int FILE_CHARACTERS = 100_000;

    /** For all the files that concern only a part of the repository, of which a large one has hundreds. */
    private static final int PARTIAL_CHARACTERS = 60_000;

    private static final int IMPORT_DEPTH = 5;
    private static final Pattern IMPORT = Pattern.compile("(?<!\\S)@((?:\\\\ |[^\\s#])++)");
    private static final Pattern CODE = Pattern.compile("(?ms)^ *(```|~~~).*?^ *\\1|`[^`\\n]*`");
    private static final Pattern NOT_OURS = Pattern.compile("(^|/)(node_modules|\\.(claude|agents|codex)/skills)/");
    private static final Pattern CODEX_INSTRUCTIONS =
            Pattern.compile("(?ms)^ *developer_instructions *= *(\"{3}|'{3}|\"|')(.*?)(?<!\\\\)\\1");

    private final BaseFiles base;
    private final Path copies;
    private final List<String> sections = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();
    private final Set<String> said = new HashSet<>();
    private int room = PARTIAL_CHARACTERS;

    private Conventions(BaseFiles base, Path copies) {
        this.base = base;
        this.copies = copies;
    }

    /**
     * What doesn't fit is copied into the job's folder and named.
     *
     * @param withSkills whether to list the skills, for a program that isn't given them in a form of its own
     */
    public static String gather(BaseFiles base, Path jobFolder, boolean withSkills) {
        Conventions conventions = new Conventions(base, copies(jobFolder));
        conventions.addFiles();
        conventions.addCodexInstructions();
        conventions.addList("Read each of these before you work on the files that it concerns:", conventions.leftOut);
        if (withSkills) {
            conventions.addList("Skills. Read one when its description fits your task:", conventions.skills());
        }
        return String.join("\n\n", conventions.sections);
    }

    /** Where a job's copies of the base's files are. */
    static Path copies(Path jobFolder) {
        return Folders.real(jobFolder).resolve("base");
    }

    static boolean hasImports(String text) {
        return imports(text).find();
    }

    private static Matcher imports(String text) {
        return IMPORT.matcher(CODE.matcher(text).replaceAll(" "));
    }

    private void addFiles() {
        List<String> paths = base.paths();
        Stream.concat(
                        paths.stream().filter(path -> instructs(path, paths)),
                        base.under(RULES).stream().filter(path -> path.endsWith(".md")))
                .distinct()
                .sorted(Comparator.comparingLong(
                        path -> path.chars().filter(c -> c == '/').count()))
                .forEach(path -> base.text(path).ifPresent(text -> addFile(path, text)));
    }

    /** Letter case is ignored only at the top: docs/agents.md is more likely a page about agents. */
    private static boolean instructs(String path, List<String> paths) {
        String folder = folder(path);
        String name = path.substring(folder.length());
        boolean named = folder.isEmpty()
                ? NAMES.stream().anyMatch(name::equalsIgnoreCase)
                : NAMES.contains(name) || (path.contains("/" + RULES + "/") && name.endsWith(".md"));
        return named
                && !NOT_OURS.matcher(path).find()
                && !(name.toLowerCase(Locale.ROOT).equals("agents.md")
                        && paths.contains(folder + "AGENTS.override.md"));
    }

    private void addFile(String path, String text) {
        String scope = folder(path).replaceFirst("(^|(?<=/))\\.(claude|codex)/.*", "");
        String globs = FrontMatter.of(text).value("paths");
        String heading = path
                + (scope.isEmpty() ? "" : ", for what is under " + scope)
                + (globs.isEmpty() ? "" : ", for the paths " + globs);
        List<String> withImports = new ArrayList<>();
        expand(path, heading, text, scope, IMPORT_DEPTH, withImports);
        if (withImports.isEmpty()) {
            return;
        }
        String section = String.join("\n\n", withImports);
        if (scope.isEmpty() && globs.isEmpty()) {
            sections.add(section);
        } else if (section.length() <= room) {
            room -= section.length();
            sections.add(section);
        } else {
            Disk.write(copies.resolve(path), section + "\n");
            leftOut.add(heading + ": " + copies.resolve(path));
        }
    }

    /** A text is given once for each scope, since one file is often a link to another, and imports may form a circle. */
    private void expand(String path, String heading, String text, String scope, int depth, List<String> into) {
        String content = text.strip();
        if (content.isEmpty() || said.contains("\0" + content) || !said.add(scope + "\0" + content)) {
            return;
        }
        into.add("From " + heading + ":\n\n" + Words.cut(content, FILE_CHARACTERS));
        Matcher mention = imports(content);
        while (depth > 0 && mention.find()) {
            String name = mention.group(1).replace("\\ ", " ").replaceFirst("[.,;:!?)]+$", "");
            String imported = folder(path) + name;
            Optional<String> found = name.startsWith("/") ? Optional.empty() : base.text(imported);
            found.ifPresent(
                    more -> expand(imported, name + ", which " + path + " imports", more, scope, depth - 1, into));
        }
    }

    /** The file's other keys set commands, servers and endpoints, which a repository doesn't get to choose. */
    private void addCodexInstructions() {
        base.text(CODEX_SETTINGS)
                .map(CODEX_INSTRUCTIONS::matcher)
                .filter(Matcher::find)
                .ifPresent(key -> addFile(CODEX_SETTINGS, key.group(2)));
    }

    private List<String> skills() {
        SKILLS.forEach(folder -> base.copy(folder, copies));
        return SKILLS.stream()
                .flatMap(folder -> base.under(folder).stream())
                .filter(path -> path.endsWith("/SKILL.md"))
                .map(path -> copies.resolve(path) + ": "
                        + FrontMatter.of(base.text(path).orElse("")).value("description"))
                .toList();
    }

    private void addList(String heading, List<String> items) {
        if (!items.isEmpty()) {
            sections.add(heading + "\n\n- " + String.join("\n- ", items));
        }
    }

    private static String folder(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }
}
