package dev.sluice.fsm.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;

/**
 * Has a tree keep each fraction as it was written. A tree of doubles would round a {@code BigDecimal}, and a tree of
 * decimals would drop the sign of {@code -0.0}.
 */
final class ExactNumbers extends JsonParserDelegate {
    ExactNumbers(JsonParser parser) {
        super(parser);
    }

    @Override
    public NumberTypeFP getNumberTypeFP() throws IOException {
        String written = getText();
        return Double.valueOf(written).toString().equals(written) ? NumberTypeFP.DOUBLE64 : NumberTypeFP.BIG_DECIMAL;
    }
}
