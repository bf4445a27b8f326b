package dev.sluice.github.internal;

import java.util.List;
import java.util.Set;

/** Where the token for GitHub comes from. */
public interface Login {
    /** The token for a request. It may take a call to get one. */
    String token();

    /** A token that will outlast a run of git. */
    String tokenForGit();

    /** Notes that GitHub answered 401 to a token, and says whether {@link #token()} now has another to try. */
    boolean replaces(String refused);

    /** Names the rate limit without revealing a secret. It answers from memory, and never changes. */
    String quota();

    /** Answers from memory, on any thread. */
    Set<String> secrets();

    boolean isApp();

    /** What the login may not do and Sluice can do without. It throws if that is something else. */
    List<String> warnings();
}
