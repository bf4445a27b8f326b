package dev.sluice.runner.internal.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules as a pure function: nothing here looks a name up or opens a socket. */
class RouterTest {
    private static final Map<String, String> NAMES = Map.of(
            "public.test", "44.0.0.1 2600::1",
            "mixed.test", "10.0.0.5 44.0.0.1",
            "nexus.corp.test", "10.0.0.5",
            "sly.test", "127.0.0.1",
            "proxy.test", "44.0.0.9");

    private final List<String> lookedUp = new ArrayList<>();
    private final Network network = new Network() {
        @Override
        public List<InetAddress> resolve(String name) {
            lookedUp.add(name);
            return addresses(NAMES.getOrDefault(name, ""));
        }

        @Override
        public List<InetAddress> ownAddresses() {
            return addresses("44.0.0.77 2600::77");
        }
    };

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            this machine    | 127.0.0.1 127.255.255.254 0.0.0.0 0.1.2.3 ::1 :: 44.0.0.77 2600::77 sly.test
            this machine    | localhost LocalHost. app.localhost ip6-localhost localhost.localdomain
            this machine    | ::ffff:127.0.0.1 ::ffff:7f00:1 64:ff9b::7f00:1 2002:7f00:1:: 64:ff9b::44.0.0.77
            link-local      | 169.254.169.254 169.254.0.0 fe80::1 febf::1 64:ff9b::a9fe:a9fe
            private network | 10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255 192.168.0.1 nexus.corp.test
            private network | 100.64.0.0 100.127.255.255 fc00::1 fdff::1 fec0::1 2002:c0a8:1::1 ::ffff:10.0.0.5
            metadata        | 168.63.129.16 192.0.0.192 100.100.100.200 fd00:ec2::254 metadata.google.internal
            multicast       | 224.0.0.1 239.255.255.255 ff02::1
            reserved        | 255.255.255.255 240.0.0.1 198.18.0.0 198.19.255.255 192.0.2.1 203.0.113.1
            reserved        | ::10.0.0.5 ::ffff:0:10.0.0.5 64:ff9b:1::1 2001::1 2001:db8::1 100::1
            usual spelling  | 127.1 2130706433 0x7f000001 0177.0.0.1 0x7f.0.0.1 127.0.0.01 0 1.2.3.4.5
            usual spelling  | fe80::1%lo ::ffff:0177.0.0.1 a..b localhost.. 127.0.0.1%00 ⓛocalhost
            """)
    void refusesWhatIsNotPublicWithOrWithoutAnUpstream(String reason, String hosts) {
        for (String host : hosts.split(" ", -1)) {
            for (Map<String, String> environment :
                    List.of(Map.<String, String>of(), Map.of("all_proxy", "proxy.test"))) {
                assertThat(outcome("", environment, host, 443))
                        .startsWith("403")
                        .contains(reason, "sandbox.hosts");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.0.0.0",
                "9.255.255.255",
                "11.0.0.0",
                "100.63.255.255",
                "100.128.0.0",
                "126.255.255.255",
                "128.0.0.0",
                "169.253.255.255",
                "172.15.255.255",
                "172.32.0.0",
                "192.169.0.0",
                "198.17.255.255",
                "198.20.0.0",
                "223.255.255.255",
                "2600::1",
                "2001:200::1",
                "64:ff9b::44.0.0.1",
                "2002:2c00:1::1"
            })
    void allowsAPublicAddress(String host) {
        assertThat(outcome("", Map.of(), host, 22)).isEqualTo("direct " + shown(addresses(host)));
    }

    @Test
    void judgesAMappedAddressThatTheResolverLeftAsIpv6() throws Exception {
        byte[] mapped = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 10, 0, 0, 5};

        assertThat(AddressKind.of(Inet6Address.getByAddress(null, mapped, 0), List.of()))
                .isEqualTo(AddressKind.PRIVATE);
    }

    @Test
    void looksANameUpOnceAndKeepsOnlyItsPermittedAddresses() {
        assertThat(outcome("", Map.of(), "mixed.test", 443)).isEqualTo("direct 44.0.0.1");
        assertThat(lookedUp).containsExactly("mixed.test");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            10.0.0.5,             10.0.0.5,         1,    direct 10.0.0.5
            10.0.0.5:8080,        10.0.0.5,         8080, direct 10.0.0.5
            10.0.0.5:8080,        10.0.0.5,         8081, 403
            10.0.0.5,             10.0.0.6,         80,   403
            10.0.0.5,             nexus.corp.test,  80,   direct 10.0.0.5
            10.0.0.0/29,          10.0.0.7,         80,   direct 10.0.0.7
            10.0.0.0/29,          10.0.0.8,         80,   403
            Nexus.corp.test.,     NEXUS.corp.test., 80,   direct 10.0.0.5
            nexus.corp.test:81,   nexus.corp.test,  80,   403
            corp.test,            nexus.corp.test,  80,   403
            *.corp.test,          nexus.corp.test,  80,   direct 10.0.0.5
            *.orp.test,           nexus.corp.test,  80,   403
            [fd00::5],            [FD00:0::5],      80,   direct fd00:0:0:0:0:0:0:5
            localhost:81,         127.0.0.1,        81,   direct 127.0.0.1
            localhost:81,         [::1],            81,   direct 0:0:0:0:0:0:0:1
            127.0.0.1:81,         localhost,        81,   direct 127.0.0.1 0:0:0:0:0:0:0:1
            [::1]:81,             127.0.0.1,        81,   direct 127.0.0.1
            localhost:81,         localhost,        82,   403
            localhost:81,         127.0.0.2,        81,   403
            127.0.0.2:81,         localhost,        81,   403
            '',                   unknown.test,     80,   502
            """)
    void allowsWhatTheSettingLists(String allowed, String host, int port, String expected) {
        assertThat(outcome(allowed, Map.of(), host, port)).startsWith(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''              | ''                    | public.test     | 443  | upstream 44.0.0.9
            ''              | ''                    | unknown.test    | 443  | upstream
            ''              | ''                    | mixed.test      | 443  | 403
            ''              | ''                    | proxy.test      | 3128 | direct 44.0.0.9
            ''              | ''                    | 44.0.0.9        | 3128 | direct 44.0.0.9
            localhost       | ''                    | localhost       | 443  | direct
            sly.test        | ''                    | sly.test        | 443  | direct
            nexus.corp.test | ''                    | nexus.corp.test | 443  | upstream
            nexus.corp.test | '<local>, .CORP.test' | nexus.corp.test | 443  | direct
            nexus.corp.test | a.test corp.test      | nexus.corp.test | 443  | direct
            nexus.corp.test | *.corp.test:443       | nexus.corp.test | 443  | direct
            nexus.corp.test | corp.test:80,orp.test | nexus.corp.test | 443  | upstream
            nexus.corp.test | 10.0.0.0/8            | nexus.corp.test | 443  | direct
            ''              | corp.test             | nexus.corp.test | 443  | 403
            ''              | *                     | public.test     | 443  | direct
            ''              | unknown.test          | unknown.test    | 443  | 502
            """)
    void choosesBetweenTheUpstreamAndADirectConnection(
            String allowed, String noProxy, String host, int port, String expected) {
        Map<String, String> environment = Map.of("HTTPS_PROXY", "proxy.test:3128", "NO_PROXY", noProxy);

        assertThat(outcome(allowed, environment, host, port)).startsWith(expected);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            proxy.test:3128,                          proxy.test:3128,
            ' HTTP://Proxy.test:3128/ ',              proxy.test:3128,
            http://proxy.test,                        proxy.test:80,
            http://[fd00::9]:8080,                    [fd00::9]:8080,
            me:pw@proxy.test:1,                       proxy.test:1,    me:pw
            http://me@proxy.test:1,                   proxy.test:1,    me:
            http://CORP%5Cme:p%40+%C3%A9@proxy.test:1/, proxy.test:1,  CORP\\me:p@+é
            http://me:p@s/s#100%@proxy.test:1,        proxy.test:1,    me:p@s/s#100%
            """)
    void readsAProxyAsPeopleTypeIt(String value, String address, String login) throws Exception {
        Upstream upstream = new UpstreamSettings(Map.of("https_proxy", " ", "HTTPS_PROXY", value, "all_proxy", "x:1"))
                .upstreamFor(new Destination("public.test", 443), List.of(), true)
                .orElseThrow();

        assertThat(upstream.address()).hasToString(address);
        assertThat(upstream.credentials())
                .isEqualTo(login == null ? null : Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            socks5://me:s3cret@proxy.test:1080, socks5://
            https://me:s3cret@proxy.test,       https://
            http://me:s3cret,                   must look like
            http://me:s3cret@,                  must look like
            """)
    void aProxyThatCannotBeUsedIsAnErrorAndNoDirectConnection(String value, String message) {
        Map<String, String> environment = Map.of("ALL_PROXY", value);

        assertThat(UpstreamSettings.problems(environment))
                .singleElement()
                .asString()
                .contains("ALL_PROXY", message)
                .doesNotContain("s3cret");
        assertThatThrownBy(() -> router("", environment).route(new Destination("public.test", 443), true))
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aVariableThatOthersOverrideIsNoProblem() {
        assertThat(UpstreamSettings.problems(
                        Map.of("all_proxy", "socks5://a:1", "http_proxy", "a:2", "HTTPS_PROXY", "a:2")))
                .isEmpty();
    }

    private Router router(String allowed, Map<String, String> environment) {
        return new Router(
                allowed.isEmpty() ? List.of() : List.of(AllowedHost.parse(allowed)),
                new UpstreamSettings(environment),
                network);
    }

    private String outcome(String allowed, Map<String, String> environment, String host, int port) {
        try {
            Route route = router(allowed, environment).route(new Destination(host, port), true);
            return (route.upstream() == null ? "direct " : "upstream ")
                    + shown(route.addresses().stream()
                            .map(each -> each.getAddress())
                            .toList());
        } catch (ProxyException e) {
            return e.status() + " " + e.getMessage();
        }
    }

    private static List<InetAddress> addresses(String list) {
        return Arrays.stream(list.split(" ", -1))
                .flatMap(each -> Hosts.address(each).stream())
                .toList();
    }

    private static String shown(List<InetAddress> addresses) {
        return addresses.stream().map(InetAddress::getHostAddress).collect(Collectors.joining(" "));
    }
}
