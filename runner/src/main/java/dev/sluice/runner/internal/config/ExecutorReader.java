package dev.sluice.runner.internal.config;

import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.internal.rules.Rule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads {@code executor}. */
final class ExecutorReader {
    private ExecutorReader() {}

    /** Empty for local jobs. */
    static Optional<TemporalExecutor> read(Setting setting, Secrets secrets, boolean keyIsNeeded) {
        if (setting.isScalar()) {
            if (setting.oneOf("local", "temporal").equals("local")) {
                return Optional.empty();
            }
            throw setting.mistake("needs an address, as in `executor: {type: temporal, address: localhost:7233}`");
        }
        Section section = setting.section(
                "type",
                "address",
                "namespace",
                "queue",
                "apiKey",
                "tls",
                "caCertificate",
                "clientCertificate",
                "clientKey",
                "serverName",
                "workerTimeout",
                "maxTransferMb");
        if (setting.entries().isEmpty()
                || section.require("type").oneOf("local", "temporal").equals("local")) {
            section.allowOnly("the local executor", List.of("type"));
            return Optional.empty();
        }
        TemporalExecutor.Builder temporal =
                TemporalExecutor.builder().address(section.require("address").text());
        section.require("address").checked(temporal::build);
        section.with("namespace", it -> it.checked(temporal.namespace(it.text())::build));
        section.with("queue", it -> it.checked(temporal.queue(it.text())::build));
        section.with("apiKey", it -> temporal.apiKey(secrets.token(it, keyIsNeeded)));
        section.with("tls", it -> temporal.tls(it.flag()));
        section.with("caCertificate", it -> temporal.caCertificate(file(it, keyIsNeeded)));
        section.with("clientCertificate", it -> temporal.clientCertificate(file(it, keyIsNeeded)));
        section.with("clientKey", it -> temporal.clientKey(file(it, keyIsNeeded)));
        section.with("serverName", it -> temporal.serverName(it.text()));
        section.with("workerTimeout", it -> temporal.workerTimeout(it.positiveDuration()));
        section.with("maxTransferMb", it -> temporal.maxTransferMb(it.integer(Rule.COUNT)));
        return Optional.of(setting.checked(temporal::build));
    }

    /** The mistake doesn't quote the value, which may be the key itself. */
    private static Path file(Setting setting, boolean isNeeded) {
        Path file = setting.path();
        if (isNeeded && !(Files.isRegularFile(file) && Files.isReadable(file))) {
            throw setting.mistake("must name a PEM file that can be read");
        }
        return file;
    }
}
