package dev.sluice.runner.internal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Tells a terminal from a pipe or a file. {@code System.console()} can't: it speaks for input and output together, and never for errors. */
final class Tty {
    private Tty() {}

    /** Whether this is the process's standard output or error, and a terminal. In doubt it is not. */
    static boolean is(OutputStream stream) {
        try {
            if (!(stream instanceof FileOutputStream file)) {
                return false;
            }
            return (file.getFD().equals(FileDescriptor.out) && isTerminal(1))
                    || (file.getFD().equals(FileDescriptor.err) && isTerminal(2));
        } catch (IOException e) {
            return false;
        }
    }

    static boolean isInput() {
        try {
            return isTerminal(0);
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean isTerminal(int descriptor) throws IOException {
        ProcessBuilder test = new ProcessBuilder("/bin/sh", "-c", "test -t " + descriptor).inheritIO();
        test.environment().clear();
        return test.start().onExit().join().exitValue() == 0;
    }
}
