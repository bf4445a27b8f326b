package dev.sluice.runner.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedHostTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            nexus.corp,            nexus.corp,     0,     false
            ' Nexus.CORP.:8081 ',  nexus.corp,     8081,  false
            my_db:5432,            my_db,          5432,  false
            *.Example.corp:443,    *.example.corp, 443,   false
            10.0.0.5,              10.0.0.5,       0,     false
            10.0.0.0/8:65535,      10.0.0.0/8,     65535, false
            0.0.0.0/0,             0.0.0.0/0,      0,     false
            127.0.0.0/1,           127.0.0.0/1,    0,     false
            [FD00::5]:80,          fd00::5,        80,    false
            fd00::/8,              fd00::/8,       0,     false
            localhost.example,     localhost.example, 0,  false
            LOCALHOST:3000,        localhost,      3000,  true
            app.localhost,         app.localhost,  0,     true
            127.8.9.1:1,           127.8.9.1,      1,     true
            [::1]:5432,            ::1,            5432,  true
            ::1,                   ::1,            0,     true
            """)
    void readsAnEntryAsPeopleTypeIt(String text, String host, int port, boolean loopback) {
        AllowedHost entry = AllowedHost.parse(text);

        assertThat(entry.host()).isEqualTo(host);
        assertThat(entry.port().orElse(0)).isEqualTo(port);
        assertThat(entry.isLoopback()).isEqualTo(loopback);
        assertThat(AllowedHost.parse(entry.toString())).isEqualTo(entry);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            http://nexus.corp:8081/, a URL is not a host
            me:s3cret@nexus.corp,    a URL is not a host
            nexus.corp/npm,          is not a host
            '',                      is not a host
            *,                       is not a host
            :80,                     is not a host
            a b,                     is not a host
            127.1,                   is not a host
            010.0.0.1,               is not a host
            10.0.0.256,              is not a host
            10.0.0.0/33,             is not a host
            [fe80::1%eth0],          is not a host
            [1:2:3],                 is not a host
            nexus.corp:,             from 1 to 65535
            nexus.corp:0,            from 1 to 65535
            nexus.corp:65536,        from 1 to 65535
            nexus.corp:https,        from 1 to 65535
            """)
    void saysWhatIsWrongWithAnEntry(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AllowedHost.parse(text))
                .withMessageContaining(message)
                .withMessageNotContaining("s3cret");
    }
}
