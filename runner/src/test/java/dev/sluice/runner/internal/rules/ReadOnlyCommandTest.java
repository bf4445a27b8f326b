package dev.sluice.runner.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands here are only read, never run. */
class ReadOnlyCommandTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "curl -fsS https://shop.example/api/update/version 2>&1 | grep -q \"$SLUICE_MERGE_SHA\"",
                "curl -fsS -D - -H 'Accept: text/plain' -X GET https://shop.example >/dev/null",
                "kubectl rollout status deploy/shop && kubectl get deploy shop -o json | jq -e '.status | add'",
                "gh run list --workflow deploy --commit $SLUICE_MERGE_SHA | grep -E 'success|update'",
                "git fetch -q && git merge-base --is-ancestor $SLUICE_MERGE_SHA \"$(cat /srv/live)\"",
                "gcloud deploy releases list",
                "aws deploy get-deployment --deployment-id 7",
                "./scripts/check-deploy.sh # doesn't restart anything",
                "set -e; if test -f /srv/up; then echo 'ready to start'; fi",
                "ssh deploy@shop.example 'systemctl status shop'",
                "psql -c 'SELECT version FROM release'",
                "kubectl -n deploy get pods -l app=update --field-selector status.phase=Running",
                "ssh shop.example 'systemctl status shop' && egrep 'a|restart|b' /srv/apply/log",
                "grep -c 'git push; rm -r' log",
                "WHY='waiting for restart'; echo >&2 \"$(date) $WHY, then start\"",
                "[ \"$(cat /srv/state)\" = up ]",
                "for step in start migrate; do test -f /srv/$step; done",
                "curl -fsS \\\n  -x proxy.example https://shop.example/delete?then=restart",
                "gh release view --json tagName",
                "mkdir out && cp /srv/live out && sed -i s/v// out/live && cat out/live | tee seen"
            })
    void aCommandThatOnlyLooksIsAllowed(String command) {
        assertThat(ReadOnlyCommand.refusal(command)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '^', textBlock = """
            kubectl apply -f shop.yaml                         => apply
            kubectl -n live delete pod shop                    => delete
            kubectl rollout restart deploy/shop                => restart
            true && sudo /bin/rm -r cache                      => /bin/rm
            ls | xargs rm                                      => rm
            A=1 git -C shop push                               => push
            echo "$(terraform destroy)"                        => destroy
            echo `docker stop shop`                            => stop
            sh -c 'cd shop; helm upgrade shop .'               => upgrade
            ssh shop.example 'rm -r /srv/shop'                 => rm
            kubectl get pods | grep shop; kubectl scale shop   => scale
            psql -c "DROP TABLE orders"                        => DROP
            fly deploy --app shop                              => deploy
            curl -sX post https://shop.example                 => -sX post
            curl -H 'A: b' --request=DELETE shop.example       => --request=DELETE
            [ "$(curl -X PUT https://shop.example)" = ok ]     => -X PUT
            gh api repos/acme/shop/dispatches --method POST    => --method POST
            """)
    void aCommandThatChangesThingsIsRefusedByItsVerb(String command, String verb) {
        assertThat(ReadOnlyCommand.refusal(command).orElseThrow()).contains("read-only", "'" + verb + "'");
    }
}
