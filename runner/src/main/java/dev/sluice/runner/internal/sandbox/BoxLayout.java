package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides what of this machine's files one job sees, and where its own go. */
final class BoxLayout {
    static final Path RUN = Path.of("/run/sluice");

    private static final Path TEMPORARY = Path.of("/tmp");
    private static final List<Path> JOBS_OWN = List.of(TEMPORARY, Path.of("/run"), Path.of("/proc"), Path.of("/dev"));

    private final BoxView view = new BoxView();
    private final Needs needs;
    private final Path home;

    BoxLayout(Sandbox settings, Operator operator, Needs needs) {
        this.needs = needs;
        SystemFiles.addTo(view);
        Path named = view.follow(operator.home());
        // A service's home may be / or lie nowhere.
        home = named.getNameCount() == 0 || !Files.isDirectory(named) ? Path.of("/home/sluice") : named;
        view.replace(TEMPORARY, "--tmpfs");
        view.replace(home, "--tmpfs");

        Changeable changeable = Changeable.of(settings, operator);
        Toolchains toolchains = new Toolchains(view, operator, changeable);
        toolchains.addPath();
        Stream.concat(
                        SystemFiles.privateSettings(),
                        operator.projectFolders().stream().filter(SystemFiles::isWithin))
                .filter(path ->
                        listed(settings).noneMatch(shown -> BoxView.real(path).startsWith(BoxView.real(shown))))
                .forEach(view::hide);
        needs.programs().forEach(toolchains::addProgram);
        toolchains.logins().forEach(view::hide);

        ProcessEnvironment.CERTIFICATES.forEach(name -> operator.named(name).ifPresent(view::read));
        needs.read().forEach(view::read);
        settings.read().stream().filter(path -> !changeable.misleads(path)).forEach(view::read);
        settings.write().stream().filter(path -> !changeable.misleads(path)).forEach(view::write);
        operator.hidden().forEach(view::hide);
        view.hide(operator.state());
        operator.agentLogins().forEach(view::hide);
        needs.worktree().ifPresent(view::write);

        Stream.of(needs.homeMounts(), needs.homeFiles(), needs.homeLinks())
                .flatMap(places -> places.keySet().stream())
                .forEach(place -> unlinkFoldersOf(Path.of(place)));
    }

    /** Why the settings list a path that no job may have, if they do. */
    static Optional<String> refusal(Sandbox settings, Operator operator) {
        Changeable changeable = Changeable.of(settings, operator);
        return listed(settings)
                .flatMap(path -> objection(path, operator, changeable).stream()
                        .map(reason -> "sandbox.read or sandbox.write lists " + path + ", " + reason))
                .findFirst();
    }

    private static Optional<String> objection(Path path, Operator operator, Changeable changeable) {
        Path real = BoxView.real(path);
        String instead = ". List the paths in it that jobs need.";
        if (changeable.misleads(path)) {
            return Optional.of(
                    "which leads through a link that an agent could change. If you made that link, list " + real + ".");
        }
        if (BoxView.real(operator.home()).startsWith(real)) {
            return Optional.of("which would show jobs your whole home folder" + instead);
        }
        if (real.equals(BoxView.real(operator.state()))) {
            return Optional.of("which is the state folder" + instead);
        }
        return JOBS_OWN.contains(real) ? Optional.of("but a job has its own" + instead) : Optional.empty();
    }

    private static Stream<Path> listed(Sandbox settings) {
        return Stream.concat(settings.read().stream(), settings.write().stream());
    }

    /** The operator's {@code ~/.cargo} may be a link to another disk, but the job's must take a cache. */
    private void unlinkFoldersOf(Path place) {
        for (int depth = 1; depth < place.getNameCount(); depth++) {
            view.unlink(home.resolve(place.subpath(0, depth)));
        }
    }

    Path home() {
        return home;
    }

    /** Whether the job sees this machine's file or folder. */
    boolean shows(Path path) {
        return view.shows(path);
    }

    /** Whether this machine has a file or folder where the job finds neither that nor one of its own, such as {@code /dev/null}. */
    boolean lacks(Path path) {
        Path real = BoxView.real(path);
        boolean hasOwn = home.startsWith(real)
                || JOBS_OWN.contains(path)
                || path.startsWith("/dev")
                || path.startsWith("/proc")
                || real.equals(BoxView.real(Path.of("/etc/passwd")))
                || needs.homeFiles().keySet().stream()
                        .anyMatch(place -> home.resolve(place).equals(real));
        return Files.exists(path) && !shows(path) && !hasOwn;
    }

    /** Where the box keeps what the job made at a path. A folder on the way to something that is shown isn't its making. */
    Optional<Path> placeIn(Box box, Path path) {
        if (view.leadsToHost(path)) {
            return Optional.empty();
        }
        if (path.startsWith(home)) {
            return Optional.of(box.home().resolve(home.relativize(path)));
        }
        return path.startsWith(TEMPORARY)
                ? Optional.of(box.temporary().resolve(TEMPORARY.relativize(path)))
                : Optional.empty();
    }

    /** Whether the job gets a file of its fresh home, and not one that the operator shows in its place. */
    boolean keeps(String homeFile) {
        return view.isOwn(home.resolve(homeFile));
    }

    /** Puts the box's folders in place, and returns bubblewrap's arguments for the whole file system. */
    List<String> arguments(Box box, Path directory) {
        view.replace(TEMPORARY, "--bind", box.temporary().toString());
        view.replace(home, "--bind", box.home().toString());
        view.replace(Box.OUT, "--bind", box.out().toString());
        view.replace(RUN, "--ro-bind", box.run().toString());
        view.replace(
                view.follow(Path.of("/etc/passwd")),
                "--ro-bind",
                box.run().resolve("passwd").toString());
        for (Map.Entry<String, Path> mount : needs.homeMounts().entrySet()) {
            Path place = home.resolve(mount.getKey());
            if (view.isOwn(place) || view.canCover(place)) {
                view.replace(place, "--bind", mount.getValue().toString());
            }
        }
        for (Path blank : needs.blanks().stream().sorted().toList()) {
            // What lies in a blank folder is gone already.
            if (view.shows(blank)) {
                view.replace(blank, "--ro-bind", box.blankFor(blank).toString());
            }
        }
        Path start = view.follow(directory);
        if (!view.shows(start)) {
            view.makeFolder(start);
        }
        return Stream.concat(view.arguments().stream(), Stream.of("--chdir", start.toString()))
                .toList();
    }
}
