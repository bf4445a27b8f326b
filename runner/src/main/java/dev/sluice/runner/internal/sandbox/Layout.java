package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.process.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Decides what of this machine's files one job sees, and where its own go. */
final class Layout {
    static final Path RUN = Path.of("/run/sluice");

    private static final Path TEMPORARY = Path.of("/tmp");

    private final View view = new View();
    private final Path home;

    Layout(Sandbox settings, Operator operator, Needs needs) {
        SystemFiles.addTo(view);
        Path named = view.follow(operator.home());
        // A service's home may be / or lie nowhere.
        home = named.getNameCount() == 0 || !Files.isDirectory(named) ? Path.of("/home/sluice") : named;
        view.replace(TEMPORARY, "--tmpfs");
        view.replace(home, "--tmpfs");

        Toolchains toolchains = new Toolchains(view, operator);
        toolchains.addPath();
        Stream.concat(SystemFiles.privateSettings(), operator.projectFolders().stream())
                .filter(path -> Stream.concat(settings.read().stream(), settings.write().stream())
                        .noneMatch(listed -> View.real(path).startsWith(View.real(listed))))
                .forEach(view::hide);
        needs.programs().forEach(toolchains::addProgram);
        Environment.CERTIFICATES.forEach(name -> operator.named(name).ifPresent(view::read));
        needs.read().forEach(view::read);
        settings.read().forEach(view::read);
        settings.write().forEach(view::write);
        needs.worktree().ifPresent(view::write);
        view.hide(operator.state());
        operator.agentLogins().forEach(view::hide);
    }

    Path home() {
        return home;
    }

    /** Whether the job sees this machine's file or folder. */
    boolean shows(Path path) {
        return view.shows(path);
    }

    /** Whether the job has something of its own at this path, as it has at {@code /dev/null}. */
    boolean provides(Path path) {
        return home.startsWith(View.real(path))
                || path.equals(TEMPORARY)
                || path.startsWith("/dev")
                || path.startsWith("/proc");
    }

    /** Whether the job gets a file of its fresh home, and not one that the operator shows in its place. */
    boolean keeps(String homeFile) {
        return view.isOwn(home.resolve(homeFile));
    }

    /** Puts the box's folders in place, and returns bubblewrap's arguments for the whole file system. */
    List<String> arguments(Box box, Path directory, Map<String, Path> homeMounts) {
        view.replace(TEMPORARY, "--bind", box.temporary().toString());
        view.replace(home, "--bind", box.home().toString());
        view.replace(Box.OUT, "--bind", box.out().toString());
        view.replace(RUN, "--ro-bind", box.run().toString());
        view.replace(
                view.follow(Path.of("/etc/passwd")),
                "--ro-bind",
                box.run().resolve("passwd").toString());
        homeMounts.forEach((place, folder) -> {
            if (keeps(place) || view.canCover(home.resolve(place))) {
                view.replace(home.resolve(place), "--bind", folder.toString());
            }
        });
        Path start = view.follow(directory);
        if (!view.shows(start)) {
            view.makeFolder(start);
        }
        return Stream.concat(view.arguments().stream(), Stream.of("--remount-ro", "/", "--chdir", start.toString()))
                .toList();
    }
}
