package dev.sluice.runner.internal.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;

/** One end of a connection, in which each character is one byte. */
record Wire(SocketChannel channel) implements AutoCloseable {
    Wire send(String text) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(ISO_8859_1));
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
        return this;
    }

    String head() throws IOException {
        return until("\r\n\r\n");
    }

    String until(String end) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(end, Math.max(0, text.length() - end.length())) < 0) {
            text.append(read(1));
        }
        return text.toString();
    }

    String read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes) < 0) {
                throw new EOFException();
            }
        }
        return new String(bytes.array(), ISO_8859_1);
    }

    String rest() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Channels.newInputStream(channel).transferTo(bytes);
        return bytes.toString(ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
