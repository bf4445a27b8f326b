package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Shows a job its programs, and what they need to run. The folder above a {@code bin} isn't shown whole, since many keep a
 * login there, as {@code ~/.cargo} and {@code ~/.docker} do, and some are the operator's projects.
 */
final class Toolchains {
    /** What an installation keeps beside its {@code bin}. */
    private static final List<String> PARTS = words("lib lib32 lib64 libexec include share pyvenv.cfg");

    /** By a file that marks a kind of installation, further parts, whose names elsewhere mean a project's own files. */
    private static final Map<String, List<String>> MARKED_PARTS = Map.of(
            "bin/java", words("conf release jmods jre"),
            "bin/m2.conf", words("conf boot"),
            "bin/codex", words("codex-resources codex-path"),
            "bin/volta", words("tools"),
            "conda-meta", words("conda-meta ssl"),
            "Cellar", words("Cellar opt etc/ca-certificates etc/openssl@3"),
            "pkg/tool", words("pkg src go.env VERSION"));

    /** The folders, below a hidden one, in which nvm, pyenv, SDKMAN, asdf, mise, fnm, rustup and their like keep what they install. */
    private static final List<String> INSTALLS = words("versions node-versions candidates installs toolchains");

    private static final Pattern INTERPRETER = Pattern.compile("#! *(/[\\p{Graph}]+)");
    private static final List<String> SETTINGS = words("conf/settings.xml etc/npmrc pip.conf");
    private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?-->");
    private static final Pattern LOGIN =
            Pattern.compile("(<password>|<passphrase>|_auth\\w*\\s*=|_password\\s*=)\\s*+[^$<]|://[^/\\s]+@");
    private static final Path OPT = Path.of("/opt");

    private final BoxView view;
    private final Operator operator;
    private final Changeable changeable;
    private final Set<Path> seen = new HashSet<>();
    private final Set<Path> vendors = new HashSet<>();

    /** The view shows the system already. */
    Toolchains(BoxView view, Operator operator, Changeable changeable) {
        this.changeable = changeable;
        this.view = view;
        this.operator = operator;
    }

    void addPath() {
        operator.path().forEach(this::addFolder);
        operator.named("JAVA_HOME").ifPresent(jdk -> addFolder(jdk.resolve("bin")));
        if (operator.path().stream().anyMatch(folder -> Files.exists(folder.resolve("rustup")))) {
            show(operator.named("RUSTUP_HOME").orElse(operator.home().resolve(".rustup")));
        }
        show(operator.home().resolve(".tool-versions"));
    }

    void addProgram(Path program) {
        if (!Files.isRegularFile(program) || (changeable.misleads(program) && !isPython(program))) {
            return;
        }
        boolean known = view.shows(program);
        Path file = view.follow(program);
        if (!known) {
            view.read(file);
            addSurroundings(file);
            interpreterOf(file)
                    .filter(interpreter ->
                            changeable.holds(file) ? isPython(interpreter) : Files.isExecutable(interpreter))
                    .ifPresent(interpreter -> {
                        // A virtual environment's interpreter is a link, which finds its packages by where it lies.
                        addSurroundings(interpreter);
                        addProgram(interpreter);
                    });
        }
    }

    /** The files among what is shown that hold a login to a registry, or that a vendor's folder keeps from other users. */
    Stream<Path> logins() {
        return Stream.concat(
                seen.stream()
                        .flatMap(bin -> SETTINGS.stream().map(bin::resolveSibling))
                        .filter(file -> view.shows(file) && Files.isReadable(file))
                        .filter(file -> LOGIN.matcher(
                                        COMMENT.matcher(Disk.read(file).orElse(""))
                                                .replaceAll(""))
                                .find()),
                vendors.stream()
                        .flatMap(folder -> SystemFiles.privateIn(folder, 2).filter(file -> !Files.isExecutable(file))));
    }

    private void addSurroundings(Path program) {
        Optional.ofNullable(program.getParent()).filter(Toolchains::isBin).ifPresent(this::addFolder);
        addPackageOf(program);
    }

    private void addFolder(Path named) {
        if (!Files.isDirectory(named)
                || !Files.isReadable(named)
                || operator.isPrivate(named)
                || changeable.misleads(named)) {
            return;
        }
        Path folder = view.follow(named);
        if (!seen.add(folder)) {
            return;
        }
        view.read(folder);
        addPackageOf(folder);
        Optional.ofNullable(folder.getParent()).ifPresent(parent -> {
            boolean holdsVersions = INSTALLS.stream().anyMatch(name -> Files.exists(parent.resolve(name)));
            if (folder.endsWith("shims") ? holdsVersions : isBin(folder) && isManaged(parent)) {
                show(parent);
            } else if (isBin(folder)) {
                partsOf(parent).map(parent::resolve).forEach(this::show);
            }
        });
        Disk.children(folder).stream()
                .filter(program -> Files.isSymbolicLink(program) && Files.isExecutable(program))
                .forEach(this::addProgram);
    }

    /** In the home folder and {@code ~/.local}, {@code share} and the rest hold the operator's own data. */
    private Stream<String> partsOf(Path installation) {
        if (operator.isPrivate(installation) || installation.endsWith(".local")) {
            return Stream.of("lib").filter(lib -> installation.endsWith(".local"));
        }
        return Stream.concat(
                PARTS.stream(),
                MARKED_PARTS.entrySet().stream()
                        .filter(mark -> Files.exists(installation.resolve(mark.getKey())))
                        .flatMap(mark -> mark.getValue().stream()));
    }

    /** Shows the outermost {@code node_modules} above a path, or the vendor's folder in {@code /opt}. */
    private void addPackageOf(Path path) {
        for (int depth = 1; depth < path.getNameCount(); depth++) {
            Path folder = Path.of("/").resolve(path.subpath(0, depth));
            if (folder.endsWith("node_modules") || OPT.equals(folder.getParent())) {
                show(folder);
                if (!folder.endsWith("node_modules")) {
                    vendors.add(folder);
                }
                return;
            }
        }
    }

    private void show(Path path) {
        if (!operator.isPrivate(path) && !changeable.misleads(path)) {
            view.read(path);
        }
    }

    private static boolean isManaged(Path installation) {
        return installation.toString().matches(".*/\\..*/(" + String.join("|", INSTALLS) + ")/.+");
    }

    /** A project's virtual environment needs its link to Python, which no secret passes for. */
    private static boolean isPython(Path program) {
        return Files.isExecutable(program)
                && String.valueOf(BoxView.real(program).getFileName()).matches("python[\\d.]*");
    }

    private static boolean isBin(Path folder) {
        return folder.endsWith("bin") || folder.endsWith("sbin");
    }

    private static Optional<Path> interpreterOf(Path program) {
        try (InputStream bytes = Files.newInputStream(program)) {
            Matcher line = INTERPRETER.matcher(new String(bytes.readNBytes(256), StandardCharsets.UTF_8));
            return line.lookingAt() ? Optional.of(Path.of(line.group(1))) : Optional.empty();
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    private static List<String> words(String list) {
        return List.of(list.strip().split("\\s+", -1));
    }
}
