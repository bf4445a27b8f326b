package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Check;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What has been read of a project's base branch since the last poll of the forge. */
public final class BaseReads {
    public record Tip(String branch, String commit) {}

    /** By commit. */
    public final Map<String, List<Check>> checks = new ConcurrentHashMap<>();

    /** A former tip that is followed until its checks end, since on a busy base the tip's are always running. */
    public final Optional<String> followed;

    public volatile @Nullable Tip tip;

    BaseReads(Optional<String> followed) {
        this.followed = followed;
    }

    public static boolean areRunning(Collection<Check> checks) {
        return checks.stream().anyMatch(check -> check.state() == Check.State.PENDING);
    }

    public BaseReads next() {
        return new BaseReads(followed.filter(commit -> areRunning(checks.getOrDefault(commit, List.of())))
                .or(() -> Optional.ofNullable(tip).map(Tip::commit)));
    }
}
