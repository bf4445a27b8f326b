package dev.sluice.services;

import dev.sluice.runner.pipeline.Grid;
import dev.sluice.testing.Desk;

class ServicesGridTest extends Grid {
    @Override
    protected Desk desk() {
        return new ServicesDesk();
    }
}
