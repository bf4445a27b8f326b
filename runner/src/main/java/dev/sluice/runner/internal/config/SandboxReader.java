package dev.sluice.runner.internal.config;

import dev.sluice.runner.Sandbox;
import java.nio.file.Path;
import java.util.Locale;

/** Reads a project's {@code sandbox}. */
final class SandboxReader {
    private SandboxReader() {}

    static Sandbox read(Setting setting) {
        if (setting.isScalar()) {
            throw setting.mistake("must hold keys, as in `sandbox: {enabled: false}`");
        }
        Section section = setting.section("enabled", "read", "write", "network", "hosts");
        Sandbox.Builder sandbox = Sandbox.builder();
        section.with("enabled", it -> sandbox.enabled(it.flag()));
        section.with("read", it -> it.items().forEach(path -> sandbox.addRead(path(path))));
        section.with("write", it -> it.items().forEach(path -> sandbox.addWrite(path(path))));
        section.with(
                "network",
                it -> sandbox.network(
                        Sandbox.Network.valueOf(it.oneOf("private", "host").toUpperCase(Locale.ROOT))));
        section.with("hosts", it -> it.items().forEach(host -> host.checked(sandbox.addHosts(host.text())::build)));
        return sandbox.build();
    }

    private static Path path(Setting setting) {
        if (setting.text().matches("(?s)\\$\\{?\\w+}?/.*")) {
            throw setting.mistake("can't begin with a variable. Write ~/ for your home folder.");
        }
        return setting.path();
    }
}
