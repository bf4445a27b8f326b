package dev.sluice.runner;

import dev.sluice.port.internal.ValueStyle;
import java.util.Optional;
import java.util.function.Consumer;
import org.immutables.value.Value;

/** How a person's merge is to be made. */
@Value.Immutable
@ValueStyle
public abstract class MergeOptions {
    MergeOptions() {}

    public static Builder builder() {
        return new Builder();
    }

    public static MergeOptions forced() {
        return builder().force(true).build();
    }

    /** The commit that the person saw. No other is merged, even by force. */
    public abstract Optional<String> head();

    /** Merges whatever the review and the check say, and waits for neither. */
    @Value.Default
    public boolean force() {
        return false;
    }

    /** Is told, in a sentence and on the calling thread, what the merge waits for: at each change, and each minute. */
    @Value.Default
    public Consumer<String> progress() {
        return step -> {};
    }

    /** Builds options. */
    public static final class Builder extends ImmutableMergeOptions.Builder {
        Builder() {}
    }
}
