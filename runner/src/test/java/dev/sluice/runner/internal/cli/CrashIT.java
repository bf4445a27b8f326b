package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.cli.Processes.Running;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Kills the jar again and again while both workflows have work, and then counts what was done. */
class CrashIT {
    private static final int KILLS = Integer.getInteger("crash.kills", 10);
    private static final long SEED = Long.getLong("crash.seed", 1);

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    @Test
    void killsAtRandomMomentsLoseNoTicketRepeatNoCallAndOrphanNoProcess() throws Exception {
        Workload load = new Workload(folder, "", "sleep 0.2");
        Works works = load.works;
        Random random = new Random(SEED);

        for (int kill = 0; kill < KILLS; kill++) {
            load.keepBusy();
            Running run = processes.startJar(folder, "run");
            if (random.nextInt(5) > 0) {
                Works.awaitLine(run, "Sluice is running");
            }
            boolean endedByItself = run.process().waitFor(random.nextInt(1500), TimeUnit.MILLISECONDS);
            assertThat(endedByItself)
                    .as("ended by itself, saying%n%s", run.err())
                    .isFalse();
            run.process().destroyForcibly().waitFor();
        }
        int callsBetweenKills = works.calls().size();
        works.sluice("run", "--until-idle").ok();
        load.mergeWhatIsOpen();
        works.sluice("run", "--until-idle").ok();

        assertThat(callsBetweenKills).isPositive();
        load.assertEachTicketWasDoneOnce();
        load.assertNoProcessIsLeft();
        Works.assertSound(folder.resolve(".sluice/sluice.db"));
        System.out.printf("%d kills, %s%n", KILLS, load);
    }
}
