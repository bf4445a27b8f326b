package dev.sluice.runner.internal.config;

import dev.sluice.plugin.Option;
import dev.sluice.plugin.Options;
import dev.sluice.runner.internal.rules.Rule;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One section of the file, as a provider reads it. */
class ServiceOptions implements Options {
    /**
     * Reads one project's secrets.
     *
     * @param needed whether the command may call the project's services
     * @param values gets each secret that is read, so that it is known even if the service doesn't list it
     */
    record SecretReader(Secrets secrets, boolean needed, Set<String> values) {}

    final Section section;
    private final SecretReader reader;

    ServiceOptions(Section section, SecretReader reader) {
        this.section = section;
        this.reader = reader;
    }

    @Override
    public Optional<Option> get(String key) {
        return section.get(key).map(Value::new);
    }

    @Override
    public RuntimeException mistake(String predicate) {
        return section.mistake(predicate);
    }

    private final class Value implements Option {
        private final Setting setting;

        Value(Setting setting) {
            this.setting = setting;
        }

        @Override
        public String text() {
            return setting.text();
        }

        @Override
        public List<String> texts() {
            return setting.texts();
        }

        @Override
        public boolean flag() {
            return setting.flag();
        }

        @Override
        public int count() {
            return setting.integer(Rule.COUNT);
        }

        @Override
        public Duration duration() {
            return setting.positiveDuration();
        }

        @Override
        public Path path() {
            return setting.path();
        }

        @Override
        public URI url() {
            return setting.url();
        }

        @Override
        public String oneOf(String... words) {
            return setting.oneOf(words);
        }

        @Override
        public Options section(String... keys) {
            return new ServiceOptions(setting.section(keys), reader);
        }

        @Override
        public String secret() {
            return noted(reader.secrets().text(setting, reader.needed()));
        }

        @Override
        public String token() {
            return noted(reader.secrets().token(setting, reader.needed()));
        }

        @Override
        public URI secretUrl() {
            return noted(reader.secrets().url(setting, reader.needed()));
        }

        @Override
        public boolean isStandIn() {
            return !reader.needed() && !setting.isAvailable();
        }

        @Override
        public RuntimeException mistake(String predicate) {
            return setting.mistake(predicate);
        }

        private <T> T noted(T secret) {
            if (!isStandIn()) {
                reader.values().add(setting.text());
            }
            return secret;
        }
    }
}
