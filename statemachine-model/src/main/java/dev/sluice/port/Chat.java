package dev.sluice.port;

/** Where people are told that something needs them. */
public interface Chat extends Service {
    /** Posts plain text, escaped so that it mentions nobody. After a crash or a lost reply it may be posted twice. */
    void send(String text);
}
