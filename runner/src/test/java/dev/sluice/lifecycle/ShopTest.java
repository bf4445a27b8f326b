package dev.sluice.lifecycle;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a shop of its own. */
@Timeout(180)
abstract class ShopTest {
    static final Duration LONG = Duration.ofMinutes(20);

    Shop shop;

    @BeforeEach
    void openShop(@TempDir Path dir) {
        shop = new Shop(dir);
    }

    @AfterEach
    void closeShop() {
        shop.close();
    }
}
