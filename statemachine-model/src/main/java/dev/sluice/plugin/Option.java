package dev.sluice.plugin;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The value of one key. {@code $NAME} stands for an environment variable. A value of the wrong form is reported to the user
 * with its key and line.
 *
 * <p>Read secrets with {@link #secret}, {@link #token} or {@link #secretUrl}. Sluice then keeps them from agents and out of all
 * that it writes, and a command that won't call the service gets a stand-in where the variable is unset.
 */
public interface Option {
    String text();

    /** A list. A single value counts as a list of one. */
    List<String> texts();

    boolean flag();

    /** A whole number, 1 or more. */
    int count();

    /** A positive time, such as {@code 30s}. */
    Duration duration();

    /** A path, which is relative to the configuration file. */
    Path path();

    /** An http or https URL. */
    URI url();

    /** One of these words, spelled as given here. */
    String oneOf(String... words);

    /** Further keys, of which any but these is refused. */
    Options section(String... keys);

    /** A secret of any form, such as a private key. */
    String secret();

    /** A secret that can go into a header. */
    String token();

    /** A URL that is itself a secret. */
    URI secretUrl();

    /** Whether reading this as a secret gives a stand-in, which is no use to parse. */
    boolean isStandIn();

    /** An exception to throw, whose message is the file, the line, the key and then these words. */
    RuntimeException mistake(String predicate);
}
