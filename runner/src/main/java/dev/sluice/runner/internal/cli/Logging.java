package dev.sluice.runner.internal.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs to standard error. It is set up in code, so that the library's jar holds nothing that a host's Logback would find. */
final class Logging extends AppenderBase<ILoggingEvent> {
    private final Terminal terminal;
    private final boolean verbose;

    private Logging(Terminal terminal, boolean verbose) {
        this.terminal = terminal;
        this.verbose = verbose;
    }

    static void sendTo(Terminal terminal, boolean verbose) {
        LoggerContext logs = (LoggerContext) LoggerFactory.getILoggerFactory();
        logs.reset();
        Logging appender = new Logging(terminal, verbose);
        appender.setContext(logs);
        appender.start();
        logs.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
        // Other libraries' debug logs can hold headers, so even --verbose leaves them off.
        logs.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(verbose ? Level.WARN : Level.ERROR);
        logs.getLogger("io.javalin").setLevel(verbose ? Level.WARN : Level.OFF);
        logs.getLogger("dev.sluice").setLevel(verbose ? Level.DEBUG : Level.INFO);
    }

    @Override
    protected void append(ILoggingEvent event) {
        String line = Phrases.time(event.getInstant()) + " " + event.getLevel() + " "
                + Phrases.indented(event.getFormattedMessage());
        if (event.getThrowableProxy() == null) {
            terminal.err().println(line);
        } else if (verbose) {
            terminal.err().println(line + "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        } else {
            terminal.err()
                    .println(line + ": "
                            + Phrases.oneLine(
                                    String.valueOf(event.getThrowableProxy().getMessage())));
        }
    }
}
