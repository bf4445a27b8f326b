package dev.sluice.runner.internal.mirrors;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each made-up secret holds {@link #SECRET}, which {@link #read} looks for in every result. */
class MirrorsTest {
    private static final String SECRET = "s3cr3t";
    private static final String NOWHERE = "https://mirror-withheld-by-sluice.invalid";
    private static final String CERTIFICATE = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";

    private static final Map<String, String> SETTINGS = Map.of(
            ".npmrc", """
            ; registry=https://old.example/
            registry = "https://ci:s3cr3t@npm.example/all/"
              @acme:registry=http://npm.example:8081/acme/ # ours
            //npm.example/all/:_authToken=s3cr3t
            //npm.example/all/:username=s3cr3t
            _auth=s3cr3t
            key="-----BEGIN PRIVATE KEY-----s3cr3t"
            https-proxy=http://me:s3cr3t@proxy.example
            script-shell=/opt/s3cr3t
            node-options=--require /opt/s3cr3t.js
            strict-ssl=false
            """,
            ".config/pip/pip.conf", """
            # ours
            [global]
            Index_URL: 'https://ci:s3cr3t@pypi.example/simple'
            proxy = http://me:s3cr3t@proxy.example
            extra-index-url =
                https://a.example/simple  # first
                # https://old.example/simple

                https://s3cr3t@b.example/simple
            client-cert = /opt/s3cr3t.pem
            [install]
              trusted-host = a.example b.example:8443 me:s3cr3t@c.example
              python = /opt/s3cr3t
            """,
            ".m2/settings.xml", """
            <?xml version="1.0" encoding="UTF-8"?>
            <settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
              <localRepository>/opt/s3cr3t</localRepository>
              <pluginGroups><pluginGroup>org.s3cr3t</pluginGroup></pluginGroups>
              <proxies><proxy><host>proxy.example</host><password>s3cr3t</password></proxy></proxies>
              <servers><server><id>nexus</id><username>s3cr3t</username><password>s3cr3t</password></server></servers>
              <mirrors><mirror>
                <id>nexus</id><mirrorOf>*,!a&amp;b</mirrorOf><!-- s3cr3t -->
                <url>
                  https://ci:s3cr3t@maven.example/all <!-- s3cr3t -->
                </url>
              </mirror></mirrors>
              <profiles><profile>
                <id>ours</id>
                <activation><jdk>[17,)</jdk><property><name>!offline</name></property></activation>
                <properties><gpg.passphrase>s3cr3t</gpg.passphrase><base>https://maven.example</base></properties>
                <repositories><repository>
                  <id>daily</id><url>${base}/daily</url><snapshots><enabled>true</enabled></snapshots>
                </repository></repositories>
                <pluginRepositories>
                  <pluginRepository><id>tools</id><url><![CDATA[https://maven.example/tools]]></url></pluginRepository>
                  <pluginRepository><id>paid</id><url>https://paid.example/m2?key=s3cr3t</url></pluginRepository>
                </pluginRepositories>
              </profile></profiles>
              <activeProfiles><activeProfile>ours</activeProfile></activeProfiles>
            </settings>
            """,
            ".cargo/config.toml", """
            [build]
            rustc-wrapper = "/opt/s3cr3t"
            [source.crates-io]
            replace-with = 'ours'
            [registries.ours]
            index = "sparse+https://ci:s3cr3t@cargo.example/index/"
            token = "s3cr3t"
            """,
            ".config/go/env", "GOFLAGS=-toolexec=s3cr3t\nGOPROXY=https://ci:s3cr3t@go.example|go2.example,direct\n");

    @TempDir
    private Path home;

    private final Map<String, String> environment = new HashMap<>();
    private final List<String> passed = new ArrayList<>();
    private OptionalInt proxyPort = OptionalInt.empty();

    @Test
    void anOperatorWithoutSettingsGivesNothing() {
        assertThat(read()).isEqualTo(new Mirrors(Map.of(), Map.of(), List.of(), List.of(), List.of()));
    }

    @Test
    void mirrorsCarryOverAndNothingElse() throws IOException {
        saveAll("", "\n", UTF_8);

        Mirrors mirrors = read();

        assertThat(mirrors.homeFiles())
                .containsOnlyKeys(".npmrc", ".yarnrc.yml", ".pip/pip.conf", ".m2/settings.xml", ".cargo/config.toml")
                .containsEntry(".npmrc", """
                        @acme:registry=http://npm.example:8081/acme/
                        registry=https://npm.example/all/
                        strict-ssl=false
                        """)
                .containsEntry(".pip/pip.conf", """
                        [global]
                        extra-index-url = https://a.example/simple https://b.example/simple
                        index-url = https://pypi.example/simple
                        [install]
                        trusted-host = a.example b.example:8443
                        """);
        assertThat(mirrors.homeFiles().get(".m2/settings.xml")).isEqualToIgnoringWhitespace("""
                <settings>
                  <mirrors><mirror>
                    <id>nexus</id><mirrorOf>*,!a&amp;b</mirrorOf><url>https://maven.example/all</url>
                  </mirror></mirrors>
                  <profiles><profile>
                    <id>ours</id>
                    <activation><jdk>[17,)</jdk><property><name>!offline</name></property></activation>
                    <repositories><repository>
                      <id>daily</id><snapshots><enabled>true</enabled></snapshots><url>https://maven.example/daily</url>
                    </repository></repositories>
                    <pluginRepositories>
                      <pluginRepository><id>tools</id><url>https://maven.example/tools</url></pluginRepository>
                    </pluginRepositories>
                  </profile></profiles>
                  <activeProfiles><activeProfile>ours</activeProfile></activeProfiles>
                </settings>
                """);
        assertThat(mirrors.homeFiles().get(".yarnrc.yml")).isEqualToIgnoringWhitespace("""
                {"npmScopes": {"acme": {"npmRegistryServer": "http://npm.example:8081/acme"}},
                 "unsafeHttpWhitelist": ["npm.example"],
                 "npmRegistryServer": "https://npm.example/all",
                 "enableStrictSsl": "false"}
                """);
        assertThat(mirrors.homeFiles().get(".cargo/config.toml"))
                .contains("replace-with = \"ours\"", "index = \"sparse+https://cargo.example/index/\"");
        assertThat(mirrors.variables())
                .containsOnly(
                        entry("COREPACK_NPM_REGISTRY", "https://npm.example/all"),
                        entry("GOPROXY", "https://go.example|https://go2.example,direct"));
        assertThat(mirrors.endpoints().stream().map(URI::getAuthority).distinct())
                .containsExactlyInAnyOrder(
                        "npm.example",
                        "npm.example:8081",
                        "pypi.example",
                        "a.example",
                        "b.example",
                        "maven.example",
                        "paid.example",
                        "cargo.example",
                        "go.example",
                        "go2.example");
        assertThat(mirrors.warnings())
                .contains("the login for npm.example in ~/.npmrc isn't given to jobs."
                        + " If they need it, add ~/.npmrc to sandbox.read.")
                .anyMatch(warning -> warning.startsWith("the login for the server nexus in ~/.m2/settings.xml"));
    }

    @Test
    void howAFileWasSavedMakesNoDifference() throws IOException {
        saveAll("", "\n", UTF_8);
        Mirrors clean = read();

        saveAll("\uFEFF", " \r\n", UTF_8);
        assertThat(read()).isEqualTo(clean);
        saveAll("\uFEFF", "\r\n", UTF_16LE);
        assertThat(read()).isEqualTo(clean);
        saveAll("", "\n", UTF_16LE);
        assertThat(read()).isEqualTo(clean);
        saveAll("\n", "\n", UTF_16);
        assertThat(read()).isEqualTo(clean);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://m.example/simple?token=s3cr3t",
                "https://m.example/simple#s3cr3t",
                "https://m.example/simple;key=s3cr3t",
                "https://m.example/s3cr3tAbCdEfGhIj/acme/simple",
                "https://m.example/1x-s3cr3t-Zk2_pQ9-aa/acme/",
                "https://m.example/auth/0s3cr3t1-12ab-4cde-8f01-23456789abcd/",
                "https://m.example/${TOKEN}/simple",
                "https://ci:s3cr3t/x@m.example/",
                "https://s3cr3t:12/x@m.example/",
                "https://ci:s3cr3t#x@m.example/",
                "https://m.example?key=a@s3cr3t",
                "https://ci:s3cr3t",
                "ci:s3cr3t@m.example",
                "${TOKEN}"
            })
    void aUrlThatMayHoldASecretIsWithheld(String url) {
        environment.putAll(Map.of("UV_INDEX_URL", url, "NPM_CONFIG_REGISTRY", url, "TOKEN", SECRET));

        Mirrors mirrors = read();

        assertThat(mirrors.homeFiles()).containsOnly(entry(".npmrc", "registry=" + NOWHERE + "\n"));
        assertThat(mirrors.variables()).containsOnly(entry("UV_INDEX_URL", NOWHERE));
        assertThat(mirrors.warnings()).hasSize(2).allMatch(warning -> warning.endsWith(" to agent.env."));
    }

    @ParameterizedTest
    @CsvSource({
        ".npmrc, @acme:registry=URL",
        ".yarnrc, '\"@acme:registry\" \"URL\"'",
        ".yarnrc.yml, 'npmScopes: {acme: {npmRegistryServer: \"URL\"}}'",
        ".m2/settings.xml, <settings><mirrors><mirror><url>URL</url></mirror></mirrors></settings>",
        ".cargo/config.toml, 'source = {crates-io.replace-with = \"a\", a.registry = \"URL\"}'"
    })
    void noPublicRegistryTakesThePlaceOfAWithheldMirror(String name, String text) throws IOException {
        save(name, text.replace("URL", "https://m.example/?token=s3cr3t"));

        assertThat(read().homeFiles().get(name)).contains(NOWHERE);
    }

    @ParameterizedTest
    @CsvSource({
        ".config/pip/pip.conf, index-url = https://m.example/simple, no-index = true",
        ".yarnrc.yml, npmScopes: [, npmRegistryServer",
        ".m2/settings.xml, <settings><mirrors></settings>, <mirrorOf>*</mirrorOf>",
        ".cargo/config.toml, replace-with = ours, [source.crates-io]"
    })
    void aMalformedFileStopsInstallsAsItWouldOutsideTheSandbox(String name, String text, String refusal)
            throws IOException {
        save(name, text);

        assertThat(read().homeFiles().get(name)).contains(refusal, NOWHERE);
        assertThat(read().warnings()).singleElement().asString().endsWith("so jobs can't install from a registry.");
        assertThat(read().endpoints()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".npmrc",
                ".yarnrc",
                ".yarnrc.yml",
                ".config/pip/pip.conf",
                ".m2/settings.xml",
                ".cargo/config.toml",
                ".config/go/env"
            })
    @EnabledOnOs(OS.LINUX)
    void anUnreadableFileStopsInstallsSinceItMayNameAMirror(String name) throws IOException {
        saveUnreadable(name);

        Mirrors mirrors = read();

        assertThat(mirrors.homeFiles().getOrDefault(name, mirrors.variables().get("GOPROXY")))
                .contains(NOWHERE);
        assertThat(mirrors.warnings()).singleElement().asString().startsWith("~/" + name + " can't be read");
        assertThat(mirrors.endpoints()).isEmpty();
    }

    /** The file may send a scope elsewhere, whose names the other registry mustn't be asked for. */
    @ParameterizedTest
    @CsvSource({
        ".npmrc, NPM_CONFIG_REGISTRY, registry=" + NOWHERE,
        ".yarnrc, NPM_CONFIG_REGISTRY, --offline true",
        ".yarnrc.yml, NPM_CONFIG_REGISTRY, " + NOWHERE,
        ".config/pip/pip.conf, PIP_INDEX_URL, no-index = true"
    })
    @EnabledOnOs(OS.LINUX)
    void aRegistryFromElsewhereDoesNotMakeUpForAnUnreadableFile(String name, String variable, String refusal)
            throws IOException {
        saveUnreadable(name);
        environment.put(variable, "https://public.example/");

        assertThat(read().homeFiles().get(name)).contains(refusal).doesNotContain("public.example");
    }

    private void saveUnreadable(String name) throws IOException {
        Files.delete(save(name, ""));
        // Not even root can read this file's first byte.
        Files.createSymbolicLink(home.resolve(name), Path.of("/proc/self/mem"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "crates-io.replace-with = 'our.mirror', 'our.mirror'.registry = 'URL'",
                "crates-io.replace-with = 'a', a.replace-with = 'b', b.registry = 'URL'"
            })
    void cargosMirrorIsFoundUnderAnyNameAndThroughOthers(String sources) throws IOException {
        save(".cargo/config.toml", "source = {" + sources.replace("URL", "https://m.example/index") + "}");

        assertThat(read().homeFiles().get(".cargo/config.toml")).contains("index = \"https://m.example/index\"");
    }

    @Test
    void aFolderIsNoMirrorAndAVariableMayHaveADefault() throws IOException {
        save(".cargo/config.toml", "source = {crates-io.replace-with = \"a\", a.directory = \"vendor\"}");
        save(".pip/pip.conf", "[global]\nextra-index-url = file:///srv/wheels");
        save(".yarnrc.yml", "npmRegistryServer: \"${REGISTRY:-https://usual.example}\"");
        environment.put("GOPROXY", "file:///srv/go,https://public.example");

        Mirrors mirrors = read();

        assertThat(mirrors.homeFiles()).containsOnlyKeys(".yarnrc.yml");
        assertThat(mirrors.homeFiles().get(".yarnrc.yml")).contains("usual.example");
        assertThat(mirrors.variables()).containsOnly(entry("GOPROXY", "https://public.example"));
    }

    @ParameterizedTest
    @ValueSource(strings = {".pip/pip.conf", ".config/pip/pip.conf"})
    void aWithheldIndexTakesTheOthersWithIt(String name) throws IOException {
        save(name, "[install]\nextra-index-url = https://m.example/?token=s3cr3t");
        environment.put("GOPROXY", "https://m.example/?token=s3cr3t|https://public.example");

        assertThat(read().homeFiles().get(name)).contains("[global]\nno-index = true\n", NOWHERE);
        assertThat(read().variables()).containsOnly(entry("GOPROXY", NOWHERE));

        environment.put("PIP_EXTRA_INDEX_URL", "https://m.example/?token=s3cr3t");
        passed.add("PIP_EXTRA_INDEX_URL");
        assertThat(read().homeFiles()).isEmpty();
    }

    @Test
    void aVeryLongUrlIsWithheldToo() {
        environment.put("UV_INDEX_URL", "https://m.example/" + SECRET.repeat(5000));

        assertThat(read().endpoints()).containsExactly(URI.create("https://m.example"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://acme.example/artifactory/api/npm/npm-virtual-remote-v2/",
                "https://acme.example/repository/ThirdPartyReleases2",
                "https://acme.example/api/v4/projects/12345678/packages/pypi/simple",
                "https://acme.example/My%20Team/_packaging/feed@Local/npm/registry/",
                "https://acme.example/o/0a1b2c3d-12ab-4cde-8f01-23456789abcd/_packaging/feed/maven/v1",
                "http://[::1]:4873"
            })
    void anOrdinaryUrlCarriesOver(String url) {
        environment.put("UV_INDEX", "ours=" + url.replace("://", "://ci:p@s3cr3t@") + " https://b.example");

        assertThat(read().variables()).containsOnly(entry("UV_INDEX", "ours=" + url + " https://b.example"));
    }

    @Test
    void variablesWinOverFiles() throws IOException {
        save("other/npmrc", "registry=https://old.example\n@a:registry=${BASE}/a");
        save("other/pip/pip.conf", "[install]\nindex-url=https://old.example\ntrusted-host=new.example");
        environment.putAll(Map.of(
                "NPM_CONFIG_USERCONFIG", "~/other/npmrc",
                "Npm_Config_Registry", "https://new.example",
                "BASE", "https://new.example",
                "XDG_CONFIG_HOME", home.resolve("other").toString(),
                "PIP_INDEX_URL", "https://new.example"));

        assertThat(read().endpoints()).extracting(URI::getHost).containsOnly("new.example");
        assertThat(read().homeFiles())
                .containsEntry(".npmrc", "@a:registry=https://new.example/a\nregistry=https://new.example\n")
                .containsEntry(
                        ".pip/pip.conf",
                        "[global]\nindex-url = https://new.example\n[install]\ntrusted-host = new.example\n");
        environment.put("PIP_CONFIG_FILE", "/dev/null");
        assertThat(read().homeFiles()).containsEntry(".pip/pip.conf", "[global]\nindex-url = https://new.example\n");
    }

    @Test
    void aPassedVariableIsLeftAloneAndItsServerIsReachable() {
        environment.put("GOPROXY", "https://ci:s3cr3t@go.example");
        passed.add("GOPROXY");

        assertThat(read())
                .isEqualTo(new Mirrors(
                        Map.of(), Map.of(), List.of(URI.create("https://go.example")), List.of(), List.of()));
    }

    @Test
    void aLoginCarriesOverOnlyAsAReferenceToAPassedVariable() throws IOException {
        save(".npmrc", """
                //a.example/:_authToken=${TOKEN}
                //b.example/:_authToken=s3cr3t${TOKEN}
                //c.example/:_password=${TOKEN}
                //c.example/:username=ci
                //d.example/s3cr3tAbCdEfGhIj/:_authToken=${TOKEN}
                """);
        save(".m2/settings.xml", """
                <settings><servers>
                  <server><id>a</id><username>ci</username><password>${env.TOKEN}</password>
                    <passphrase>s3cr3t</passphrase></server>
                  <server><id>b</id><configuration><httpHeaders>
                    <property><name>Private-Token</name><value>${env.TOKEN}</value></property>
                    <property><name>Other</name><value>s3cr3t</value></property>
                  </httpHeaders></configuration></server>
                </servers></settings>
                """);
        environment.put("TOKEN", SECRET);
        assertThat(read().homeFiles()).isEmpty();

        passed.add("TOKEN");

        assertThat(read().homeFiles()).containsEntry(".npmrc", """
                //a.example/:_authToken=${TOKEN}
                //c.example/:_password=${TOKEN}
                //c.example/:username=ci
                """);
        assertThat(read().homeFiles().get(".m2/settings.xml"))
                .contains("<username>ci<", "<password>${env.TOKEN}<", "Private-Token", "<value>${env.TOKEN}<");
    }

    @Test
    void aCaFileCarriesOverUnlessItHoldsAKey() throws IOException {
        Path ca = save("our ca.pem", CERTIFICATE);
        save("both.pem", CERTIFICATE + "-----BEGIN RSA PRIVATE KEY-----\n");
        save(".npmrc", "cafile=~/our ca.pem");
        save(".pip/pip.conf", "[global]\ncert=~/both.pem");

        Mirrors mirrors = read();

        assertThat(mirrors.certificates()).containsExactly(ca);
        assertThat(mirrors.homeFiles()).containsOnly(entry(".npmrc", "cafile=\"" + ca + "\"\n"));
        assertThat(mirrors.variables()).containsOnly(entry("NODE_EXTRA_CA_CERTS", ca.toString()));
        assertThat(mirrors.warnings()).singleElement().asString().contains("~/.pip/pip.conf", "private key");
    }

    @Test
    void yarnsOwnRegistriesCarryOver() throws IOException {
        save(".yarnrc", "yarn-path \"/opt/s3cr3t\"\nregistry \"https://one.example\"\n");
        save(".yarnrc.yml", """
                npmScopes:
                  acme:
                    npmRegistryServer: https://scope.example
                    npmAuthToken: s3cr3t
                npmRegistryServer: "https://berry.example"
                """);

        Mirrors mirrors = read();

        assertThat(mirrors.homeFiles()).containsEntry(".yarnrc", "registry \"https://one.example\"\n");
        assertThat(mirrors.homeFiles().get(".yarnrc.yml")).contains("berry.example", "acme", "scope.example");
        assertThat(mirrors.endpoints()).contains(URI.create("https://scope.example"));
        assertThat(mirrors.warnings()).singleElement().asString().startsWith("the login");
    }

    @ParameterizedTest
    @CsvSource({
        ".m2/settings.xml, <settings><s3cr3t></settings>",
        ".pip/pip.conf, index-url=https://s3cr3t.example",
        ".cargo/config.toml, replace-with = s3cr3t",
        ".yarnrc.yml, npmScopes: [s3cr3t",
        ".npmrc, cafile=s3cr3t\0.pem"
    })
    void aBrokenFileIsNamedButNotQuoted(String name, String text) throws IOException {
        save(name, text);
        proxyPort = OptionalInt.of(3128);

        assertThat(read().warnings()).singleElement().asString().startsWith("~/" + name);
        assertThat(read().homeFiles().get(".m2/settings.xml")).contains("<port>3128</port>");
    }

    @Test
    void xmlCannotPullInAnotherFile() throws IOException {
        save(".m2/settings.xml", """
                <!DOCTYPE settings [<!ENTITY other SYSTEM "%s">]>
                <settings><activeProfiles><activeProfile>ours&other;</activeProfile></activeProfiles></settings>
                """.formatted(save("other", SECRET).toUri()));

        assertThat(read().homeFiles().get(".m2/settings.xml")).contains("<activeProfile>ours</activeProfile>");
    }

    @Test
    void theSystemsMirrorsAreReachableButNotCopied() throws IOException {
        save("etc/npmrc", "registry=https://ci:s3cr3t@npm.example");
        save("etc/pip.conf", "[global]\nindex-url=https://pypi.example");
        save("maven/conf/settings.xml", """
                <settings><mirrors>
                  <mirror><id>blocker</id><url>http://0.0.0.0/</url><blocked>true</blocked></mirror>
                  <mirror><id>ours</id><url>https://maven.example</url></mirror>
                </mirrors></settings>
                """);
        Files.createSymbolicLink(home.resolve("mvn"), save("maven/bin/mvn", ""));
        environment.put("PATH", home.toString());

        Mirrors mirrors = read();

        assertThat(mirrors.endpoints())
                .extracting(URI::getHost)
                .containsExactly("npm.example", "pypi.example", "maven.example");
        assertThat(mirrors.homeFiles()).isEmpty();
        assertThat(mirrors.warnings()).isEmpty();
    }

    @Test
    void toolsThatIgnoreTheProxyVariablesAreToldOfTheProxy() throws IOException {
        proxyPort = OptionalInt.of(3128);

        Map<String, String> files = read().homeFiles();

        assertThat(files.get(".m2/settings.xml"))
                .containsIgnoringWhitespaces(
                        "<protocol>http</protocol><host>127.0.0.1</host><port>3128</port><nonProxyHosts>localhost|",
                        "<protocol>https</protocol><host>127.0.0.1</host><port>3128</port><nonProxyHosts>localhost|");
        Properties gradle = new Properties();
        gradle.load(new StringReader(files.get(".gradle/gradle.properties")));
        assertThat(gradle).containsEntry("systemProp.https.proxyPort", "3128");
        assertThat(new ObjectMapper()
                        .readTree(files.get(".yarnrc.yml"))
                        .path("httpsProxy")
                        .asText())
                .isEqualTo("http://127.0.0.1:3128");
        Process shell = new ProcessBuilder(
                        "sh", "-c", "MAVEN_OPTS=-Xmx1g\n" + files.get(".mavenrc") + "echo $MAVEN_OPTS")
                .start();
        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
                .startsWith("-Xmx1g ")
                .contains("-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=3128");
    }

    @ParameterizedTest
    @CsvSource({"0.9.0, false", "0.34.7, false", "0.35.0, true", "1.0.0, true"})
    void nodeIsToldOfTheProxyOnlyForACorepackThatNeedsIt(String version, boolean told) throws IOException {
        save("package/package.json", "{\"version\": \"" + version + "\"}");
        Files.createSymbolicLink(home.resolve("corepack"), save("package/dist/corepack.js", ""));
        environment.put("PATH", home.toString());
        proxyPort = OptionalInt.of(3128);

        assertThat(read().variables().containsKey("NODE_USE_ENV_PROXY")).isEqualTo(told);
    }

    private Mirrors read() {
        Mirrors mirrors = Mirrors.read(new OperatorHome(home, home.resolve("etc"), environment, passed), proxyPort);
        assertThat(mirrors.toString()).doesNotContain(SECRET, "proxy.example");
        return mirrors;
    }

    private void saveAll(String start, String lineEnd, Charset charset) throws IOException {
        for (Map.Entry<String, String> file : SETTINGS.entrySet()) {
            Files.writeString(save(file.getKey(), ""), start + file.getValue().replace("\n", lineEnd), charset);
        }
    }

    private Path save(String name, String text) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
