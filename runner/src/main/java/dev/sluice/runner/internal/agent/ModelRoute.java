package dev.sluice.runner.internal.agent;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.secret.SecretValues;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a program finds its model from a fresh home: those of the operator's settings that say where it is. None of them
 * runs code or holds a secret.
 *
 * @param homeFiles the program's settings, by their path in the home
 * @param passedNames the runner's variables that the program gets, listed or not
 * @param endpoints the servers that the settings name
 * @param keys the variables that would pay for a call, the usual one first
 * @param takesLogin false if the model's provider has no use for the program's login
 * @param otherKeys matches further variables that hold the provider's credentials
 * @param leftOut the operator's settings that may have been their way in, and aren't carried
 */
record ModelRoute(
        Map<String, String> homeFiles,
        List<String> passedNames,
        List<URI> endpoints,
        List<String> keys,
        boolean takesLogin,
        Predicate<String> otherKeys,
        List<String> leftOut) {
    private static final Pattern BASE_URL =
            Pattern.compile("(?i)base_?url[\"']?\\s*[=:]\\s*[\"']?(https?://[^\\s\"',}]+)");
    private static final Pattern ENDPOINT_VARIABLE =
            Pattern.compile("(ANTHROPIC|OPENAI|CODEX|GOOGLE_GEMINI|GOOGLE_VERTEX)_\\w*BASE_URL");

    /** Throws a {@link UsageException} if the operator's settings are malformed, or their endpoint can't be carried. */
    static ModelRoute of(AgentProgram program, Stage stage, Map<String, String> environment) {
        List<String> words = Dialect.operatorsWords(program, stage);
        return switch (program.type()) {
            case CLAUDE -> ClaudeRoute.of(words, program.env(), new Homes(environment));
            case CODEX -> CodexRoute.of(words, program.env(), new Homes(environment));
            case ACP -> ofAnyProgram(words, program.env(), environment);
            case COMMAND ->
                new ModelRoute(
                        Map.of(),
                        List.of(),
                        inVariables(program.env(), environment).toList(),
                        List.of(),
                        false,
                        name -> false,
                        List.of());
        };
    }

    /** Sluice knows no such program's settings files, so only variables and arguments say where its model is. */
    private static ModelRoute ofAnyProgram(List<String> words, List<String> listed, Map<String, String> environment) {
        List<String> names = environment.keySet().stream()
                .filter(ENDPOINT_VARIABLE.asMatchPredicate())
                .sorted()
                .toList();
        names.stream()
                .filter(name -> !listed.contains(name))
                .forEach(name ->
                        refuseSecretIn(environment.getOrDefault(name, ""), name, "List it in the agent's `env`."));
        Stream<String> settings = listed.stream().map(name -> environment.getOrDefault(name, ""));
        List<URI> endpoints = Stream.concat(
                        inVariables(names, environment), inTexts(Stream.concat(words.stream(), settings)))
                .toList();
        return new ModelRoute(Map.of(), names, endpoints, List.of(), false, name -> false, List.of());
    }

    /** Whether a job with these variables would have nothing but a login to pay with. */
    boolean needsLogin(List<String> listed, Map<String, String> environment) {
        return takesLogin
                && keys.stream()
                        .filter(listed::contains)
                        .allMatch(key -> environment.getOrDefault(key, "").isBlank());
    }

    /** The base URLs that arguments or settings give. */
    static Stream<URI> inTexts(Stream<String> texts) {
        return texts.flatMap(text -> BASE_URL.matcher(text).results()).flatMap(url -> endpoint(url.group(1)));
    }

    static Stream<URI> inVariables(Collection<String> names, Map<String, String> values) {
        return names.stream()
                .filter(ENDPOINT_VARIABLE.asMatchPredicate())
                .flatMap(name -> endpoint(values.getOrDefault(name, "")));
    }

    /** The program itself complains of what is no URL. */
    static Stream<URI> endpoint(String url) {
        try {
            return Stream.of(new URI(url.strip())).filter(uri -> uri.getHost() != null);
        } catch (URISyntaxException malformed) {
            return Stream.empty();
        }
    }

    /** To leave such a URL out would send the work to the program's maker, whom the operator didn't choose. */
    static void refuseSecretIn(String url, String subject, String remedy) {
        if (!SecretValues.in("URL", url).isEmpty()) {
            throw new UsageException(subject + " holds a secret, so it isn't carried into the sandbox. " + remedy);
        }
    }

    /** What follows each use of an option, as {@code --name VALUE} or {@code --name=VALUE}. */
    static List<String> valuesOf(List<String> words, String... option) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < words.size(); i++) {
            for (String name : option) {
                if (words.get(i).equals(name) && i + 1 < words.size()) {
                    values.add(words.get(i + 1));
                } else if (words.get(i).startsWith(name + "=")) {
                    values.add(words.get(i).substring(name.length() + 1));
                }
            }
        }
        return values;
    }
}
