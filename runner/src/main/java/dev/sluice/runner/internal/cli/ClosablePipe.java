package dev.sluice.runner.internal.cli;

import java.io.IOException;
import java.io.OutputStream;

/** Notes that its reader has left, as after {@code | head}, so that the failure which follows can be told from any other. */
final class ClosablePipe extends OutputStream {
    private interface Write {
        void run() throws IOException;
    }

    private final OutputStream out;
    private volatile boolean broken;

    ClosablePipe(OutputStream out) {
        this.out = out;
    }

    boolean isBroken() {
        return broken;
    }

    @Override
    public void write(int b) throws IOException {
        watch(() -> out.write(b));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        watch(() -> out.write(bytes, offset, length));
    }

    @Override
    public void flush() throws IOException {
        watch(out::flush);
    }

    /** A full disk must still be reported, and Java tells the two apart only by the system's message. */
    private void watch(Write write) throws IOException {
        try {
            write.run();
        } catch (IOException e) {
            broken |= String.valueOf(e.getMessage()).contains("Broken pipe");
            throw e;
        }
    }
}
