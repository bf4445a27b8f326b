package dev.sluice.github.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only judges addresses, and calls none. */
class FileHostsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            https://github.com/user-attachments/assets/ID,                       true,  true,  true
            HTTPS://GitHub.com:443/user-attachments/files/12/a%20b.log,          true,  true,  true
            https://github.com/Acme/Shop/assets/7/ID,                            true,  true,  true
            https://github.com/acme/shop/files/12/b.log,                         true,  true,  true
            https://user-images.githubusercontent.com/7/1-ID.png,                true,  false, true
            https://private-user-images.githubusercontent.com/7/1-ID.png,        false, false, true
            https://objects.githubusercontent.com/a/b,                           false, false, true
            https://github-production-user-asset-6210df.s3.amazonaws.com/7/a,    false, false, true
            https://github-production-user-asset-other.s3.amazonaws.com/7/a,     false, false, false
            https://github.com/acme/plans/files/12/b.log,                        true,  false, false
            https://github.com/acme/shop/raw/main/.env,                          false, false, false
            https://github.com/user-attachments/files/12/..%2F..%2F..%2Facme,    false, false, false
            https://github.com/user-attachments/assets/ID/more,                  false, false, false
            https://github.com/login,                                            false, false, false
            http://github.com/user-attachments/assets/ID,                        false, false, false
            https://github.com:8443/user-attachments/assets/ID,                  false, false, false
            https://github.com.example/user-attachments/assets/ID,               false, false, false
            """)
    void onGitHubCom(String address, boolean attachment, boolean token, boolean storage) {
        check("https://api.github.com", address, attachment, token, storage);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            https://git.example/api/v3, https://git.example/user-attachments/assets/ID,  true,  true,  true
            https://git.example/api/v3, https://git.example/storage/user/7/files/ID,     true,  true,  true
            https://git.example/api/v3, https://media.git.example/user/7/files/ID,       true,  false, true
            https://git.example/api/v3, https://git.example/api/v3/user,                 false, false, false
            https://git.example/api/v3, https://github.com/user-attachments/assets/ID,   false, false, false
            https://git.example/api/v3, https://notgit.example/storage/user/7/files/ID,  false, false, false
            https://api.acme.ghe.com,   https://acme.ghe.com/user-attachments/assets/ID, true,  true,  true
            https://api.acme.ghe.com,   https://else.ghe.com/user-attachments/assets/ID, false, false, false
            """)
    void onEnterprise(String endpoint, String address, boolean attachment, boolean token, boolean storage) {
        check(endpoint, address, attachment, token, storage);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            https://objects.githubusercontent.com/github-production-repository-file-5c1aeb/42/7?a=1, 42
            https://github-production-repository-file-5c1aeb.s3.amazonaws.com/42/7,                  42
            https://git.example/storage/repositories/42/files/7,                                     42
            https://github-production-user-asset-6210df.s3.amazonaws.com/42/7,
            https://objects.githubusercontent.com/a?name=/repositories/42/files/7,
            """)
    void onlyAFilesPlaceInStorageNamesItsRepository(String address, Long repository) {
        assertThat(FileHosts.repositoryOf(URI.create(address)).orElse(null)).isEqualTo(repository);
    }

    private static void check(String endpoint, String address, boolean attachment, boolean token, boolean storage) {
        Account account = Account.of(URI.create(endpoint), "acme/shop");
        FileHosts hosts = new FileHosts(account.site(), account.repository()::equalsIgnoreCase);
        URI link = URI.create(address.replace("ID", "0bec7adc-52c5-432f-bca7-c9a3186649b5"));

        assertThat(hosts.isAttachment(link)).as("attachment").isEqualTo(attachment);
        assertThat(hosts.takesToken(link)).as("takes the token").isEqualTo(token);
        assertThat(hosts.isStorage(link)).as("storage").isEqualTo(storage);
    }
}
