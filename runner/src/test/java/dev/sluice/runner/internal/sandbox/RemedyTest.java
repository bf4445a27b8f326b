package dev.sluice.runner.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemedyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            setting up uid map: Permission denied                     | true  | false | profile bwrap /usr/bin/bwrap flags | seccomp
            loopback: Failed RTM_NEWADDR: Operation not permitted     | false | false | apparmor_parser -r                 | seccomp
            Creating new namespace failed: Permission denied          | true  | false | apparmor_parser -r                 | seccomp
            No permissions to create new namespace                    | false | true  | seccomp=unconfined                 | sysctl
            Can not mount proc on /newroot/proc: Operation not permitted | true  | true  | systempaths=unconfined          | apparmor_parser
            No permissions to create new namespace                    | false | false | unprivileged_userns_clone=1        | apparmor_parser
            """)
    void aRefusalIsQuotedWithTheRemedyThatFitsTheMachine(
            String complaint, boolean restricted, boolean inContainer, String fitting, String unfitting) {
        assertThat(Remedy.forRefusal("bwrap: " + complaint, Path.of("/usr/bin/bwrap"), restricted, inContainer))
                .contains(complaint, fitting)
                .doesNotContain(unfitting);
    }

    @Test
    void otherSystemsAndMissingPackagesAreNamed() {
        assertThat(Remedy.forSystem("Mac OS X")).contains("macOS", "virtual machine");
        assertThat(Remedy.forMissing(List.of("bubblewrap", "socat"))).contains("apt install bubblewrap socat");
    }
}
