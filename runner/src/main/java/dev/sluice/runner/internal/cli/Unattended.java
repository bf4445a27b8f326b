package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.assembly.Alarm;
import dev.sluice.runner.internal.engine.service.Breakdown;

/** Opens Sluice for a command that cron or a service manager runs, whose output nobody may read. */
final class Unattended {
    private Unattended() {}

    /** A state folder that can't be opened, as on a full disk, is reported to the chats too. */
    static Sluice open(Sluice.Builder builder, Setup setup) {
        try {
            return builder.build();
        } catch (SluiceException e) {
            if (!(e instanceof UsageException)) {
                new Alarm(setup.projects(), setup.config().state()).raise(Breakdown.STOPPED, e);
            }
            throw e;
        }
    }
}
