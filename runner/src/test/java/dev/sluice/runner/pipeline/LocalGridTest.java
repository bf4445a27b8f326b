package dev.sluice.runner.pipeline;

import dev.sluice.testing.Desk;
import dev.sluice.testing.LocalDesk;

class LocalGridTest extends Grid {
    @Override
    protected Desk desk() {
        return new LocalDesk();
    }
}
