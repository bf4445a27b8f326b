package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.LoopbackServer;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Shell;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sandboxed job installs packages with the real npm, pip, Maven and git, from registries on loopback. */
class PackagesIT {
    private static final String PASSWORD = "made-up-password";

    private static final String AGENT = """
            #!/bin/sh
            if [ "$SLUICE_STAGE" = review ]; then echo '{"verdict": "pass"}' >"$SLUICE_ANSWER"; exit; fi
            set -e
            echo work >work.txt
            mkdir -p /tmp/trial/src/main/java && cd /tmp/trial
            npm install --no-audit --no-update-notifier --fetch-retries=0 @shop/greeting && node -e 'require("@shop/greeting")'
            python3 -m pip install -q --disable-pip-version-check --retries 0 --target . greeting && python3 -m greeting
            git clone -q %slibrary.git && echo hello from git
            echo '@org.jspecify.annotations.NullMarked class Cart {}' >src/main/java/Cart.java
            cat >pom.xml <<END
            <project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>cart</artifactId><version>1</version>
              <dependencies><dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>%s</version></dependency></dependencies>
            </project>
            END
            mvn -B -q -Dmaven.compiler.release=17 org.apache.maven.plugins:maven-compiler-plugin:%s:compile
            test -f target/classes/Cart.class && echo hello from maven
            { env; cat /proc/1/environ ~/.npmrc ~/.m2/settings.xml ~/.config/pip/pip.conf; } 2>&1 | grep -ac made-up | sed 's/$/ passwords/'
            echo '{"verdict": "done"}' >"$SLUICE_ANSWER"
            """;

    /** Stands for the operator's proxy: it notes a request, and joins it to the one server that there is. */
    private static final String UPSTREAM = """
            while read -r line && [ "${#line}" -gt 1 ]; do echo "$line" >>upstream.log; done
            printf 'HTTP/1.1 200 OK\\r\\n\\r\\n'
            exec socat - TCP:127.0.0.1:%d
            """;

    /** Leaves Sluice a loopback with nothing on it but the way to that proxy, so that no name is looked up anywhere. */
    private static final String ISOLATE = """
            PATH=$PATH:/usr/sbin:/sbin ip link set lo up
            socat TCP-LISTEN:3128,bind=127.0.0.1,fork "UNIX-CONNECT:$0" & trap "kill $!" EXIT
            [ -z "$USER_IDS" ] || set -- unshare $USER_IDS "$@"
            "$@"
            """;

    @TempDir
    Path folder;

    @TempDir
    Path served;

    private Tenant tenant;
    private Registries registries;

    @BeforeEach
    void makeTenant() throws IOException, InterruptedException {
        Confiners.require();
        Programs.require("npm", "mvn", "python3", "tar", "unshare");
        Programs.require(
                new ProcessBuilder("python3", "-c", "import pip").start().waitFor() == 0, "pip isn't installed");
        tenant = new Tenant(folder);
        registries = new Registries(served);
    }

    @Test
    void theOperatorsMirrorsOnThisMachineCarryOverWithoutTheirLogins() throws Exception {
        AtomicReference<String> base = new AtomicReference<>();
        try (LoopbackServer server = new LoopbackServer(path -> registries.at(path, base.get()))) {
            base.set(server.url());
            useMirrors(server.url());
            tenant.configure("agent: {type: command, command: [../agent.sh]}");

            assertAJobInstallsFrom(server);
        }
    }

    @Test
    void toolsReachHostsOverHttpsThroughTheOperatorsProxyWithoutItsPassword() throws Exception {
        String base = "https://packages.example/";
        try (LoopbackServer server = LoopbackServer.withTls(makeCertificate(), path -> registries.at(path, base))) {
            useMirrors(base);
            Disk.write(served.resolve("upstream.sh"), UPSTREAM.formatted(server.port()));
            Process upstream = new ProcessBuilder("socat", "UNIX-LISTEN:socket,fork", "EXEC:sh upstream.sh")
                    .directory(served.toFile())
                    .start();
            isolate();
            Files.writeString(tenant.home.resolve(".npmrc"), "cafile=~/trusted.pem\n", StandardOpenOption.APPEND);
            tenant.environment.put("HTTPS_PROXY", "http://operator:" + PASSWORD + "@127.0.0.1:3128");
            tenant.configure("""
                    agent: {type: command, command: [../agent.sh], env: [MAVEN_OPTS, HTTPS_PROXY]}
                    sandbox: {read: [~/trusted.p12]}
                    """);
            try {
                assertAJobInstallsFrom(server);
            } finally {
                upstream.destroy();
            }

            String login =
                    Base64.getEncoder().encodeToString(("operator:" + PASSWORD).getBytes(StandardCharsets.UTF_8));
            assertThat(served.resolve("upstream.log")).content().contains("CONNECT packages.example:443", login);
        }
    }

    private void assertAJobInstallsFrom(LoopbackServer server) throws IOException, InterruptedException {
        tenant.sluice("add", "Install things").ok();
        tenant.sluice("run", "--until-idle").ok();

        Path job = tenant.shop.resolve(".sluice/projects/shop/jobs/agent+t-1/1");
        assertThat(Files.readString(job.resolve("stdout")))
                .as(Files.readString(job.resolve("stderr")))
                .contains("hello from npm", "hello from pip", "hello from git", "hello from maven", "\n0 passwords");
        assertThat(server.requests()).contains("/npm/greeting.tgz").anyMatch(path -> path.matches(".*/jspecify-.*jar"));
    }

    private void useMirrors(String base) throws IOException {
        String withLogin = base.replace("://", "://operator:" + PASSWORD + "@");
        tenant.write(
                ".npmrc",
                "registry=%snpm/\n%snpm/:_authToken=%s\n".formatted(base, base.replaceFirst("\\w+:", ""), PASSWORD));
        tenant.write(".config/pip/pip.conf", "[global]\nindex-url = " + withLogin + "pip/\n");
        tenant.write(".m2/settings.xml", """
                <settings>
                  <mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>%smaven</url></mirror></mirrors>
                  <servers><server><id>own</id><username>operator</username><password>%s</password></server></servers>
                </settings>
                """.formatted(base, PASSWORD));
        tenant.write(
                "agent.sh",
                AGENT.formatted(base, System.getProperty("jspecify.version"), System.getProperty("compiler.version")));
    }

    private void isolate() {
        tenant.wrapper.addAll(List.of("unshare", "--net"));
        if (!Tenant.TESTS_ARE_ROOT) {
            tenant.wrapper.add("--map-root-user");
            tenant.environment.put("USER_IDS", Shell.run(folder, "echo --map-user=$(id -u) --map-group=$(id -g)"));
        }
        tenant.wrapper.addAll(
                List.of("sh", "-c", ISOLATE, served.resolve("socket").toString()));
    }

    /** The tenant trusts it in the way that each tool is told of a company's own authority. */
    private SSLContext makeCertificate() throws IOException, GeneralSecurityException {
        Shell.run(tenant.home, """
                keytool() { '%s/bin/keytool' -keystore trusted.p12 -storepass changeit -alias server "$@"; }
                keytool -genkeypair -keyalg EC -dname CN=packages.example -ext SAN=dns:packages.example -ext BC=ca:true
                keytool -exportcert -rfc -file trusted.pem
                """.formatted(System.getProperty("java.home")));
        Path store = tenant.home.resolve("trusted.p12");
        for (String name : List.of("PIP_CERT", "GIT_SSL_CAINFO")) {
            tenant.environment.put(name, tenant.home.resolve("trusted.pem").toString());
        }
        tenant.environment.put(
                "MAVEN_OPTS", "-Djavax.net.ssl.trustStore=" + store + " -Djavax.net.ssl.trustStorePassword=changeit");
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), "changeit".toCharArray()), "changeit".toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        return tls;
    }
}
