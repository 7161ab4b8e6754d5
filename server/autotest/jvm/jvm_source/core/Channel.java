package autotest.worker;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** One JSON value a line, each way, on the process's own pipes. */
final class Channel {
    private final BufferedReader in =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.US_ASCII));
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    /** The next message, or null once Python has gone. */
    Map<String, Object> receive() throws IOException {
        String line = in.readLine();
        return line == null ? null : Json.as(Json.parse(line));
    }

    synchronized void send(Map<String, Object> message) throws IOException {
        StringBuilder line = new StringBuilder();
        Json.write(message, line);
        out.write(line.append('\n').toString().getBytes(StandardCharsets.US_ASCII));
    }
}
