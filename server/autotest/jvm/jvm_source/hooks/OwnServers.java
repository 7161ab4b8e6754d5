package autotest.hooks;

import java.net.InetSocketAddress;
import java.util.regex.Pattern;

/** The guard's one exception: the throw-away servers that the generated class {@code TestServers} starts. */
final class OwnServers {
    private static final Pattern LAUNCHER = Pattern.compile("(.*\\.)?generated\\.TestServers");
    /** The launcher lists a port there, in brackets, from when its server has said that it listens until it stops. */
    private static final String PORTS = "test.servers.ports";

    private OwnServers() {}

    /** Whether the launcher is at work on this thread. It calls none of the project's code. */
    static boolean isLaunching() {
        for (StackTraceElement frame : Callers.stack()) {
            if (LAUNCHER.matcher(frame.getClassName()).matches()) {
                return true;
            }
        }
        return false;
    }

    static boolean listensAt(Object address) {
        if (!(address instanceof InetSocketAddress) || ((InetSocketAddress) address).isUnresolved()) {
            return false;
        }
        InetSocketAddress socket = (InetSocketAddress) address;
        return socket.getAddress().getHostAddress().equals("127.0.0.1")
                && System.getProperty(PORTS, "").contains("[" + socket.getPort() + "]");
    }
}
