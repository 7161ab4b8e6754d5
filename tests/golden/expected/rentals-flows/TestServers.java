package com.example.rentals.generated;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.JarURLConnection;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

import org.springframework.util.FileSystemUtils;
import org.springframework.util.StreamUtils;
import org.tukaani.xz.XZInputStream;

/** The throw-away servers of one context, and a fence that keeps the application from connecting to any other. */
final class TestServers {

    static final String HOST = "127.0.0.1";

    /** The system property that lists the ports of the running servers. */
    private static final String PORTS = "test.servers.ports";

    /** Runs a server until our end of the pipe closes, as it does even if this JVM is killed. Then deletes its data. */
    private static final String WATCHDOG = "trap '' INT HUP; signal=$1; data=$2; shift 2; exec 3<&0; "
            + "\"$@\" & server=$!; (read line <&3; kill -$signal $server) & "
            + "wait $server; kill $!; rm -rf \"$data\"";

    private static final Pattern READY = Pattern.compile("(?i)ready (to accept|for) connections");

    private static final long START_SECONDS = 120;

    private static final boolean IS_MAC = System.getProperty("os.name").startsWith("Mac");

    private static final boolean IS_ARM = System.getProperty("os.arch").equals("aarch64");

    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    private final Map<Integer, Process> running = new LinkedHashMap<>();

    /** Other users of this machine can reach a port too. */
    final String password = UUID.randomUUID().toString();

    /** Starts PostgreSQL, and returns the URL of an empty database. */
    String startDatabase() throws IOException, InterruptedException {
        String platform = IS_MAC ? "darwin-x86_64" : IS_ARM ? "linux-arm_64" : "linux-x86_64";
        URL archive = resource("postgres-" + platform + ".txz");
        Path programs = unpacked(archive, folder -> {
            try (InputStream tar = new XZInputStream(archive.openStream())) {
                run(Arrays.asList("tar", "-xof", "-", "-C", folder.toString()), StreamUtils.copyToByteArray(tar));
            }
        });
        Path folder = Files.createTempDirectory("postgres");
        Path data = folder.resolve("data");
        Path passwordFile = Files.write(folder.resolve("password"), password.getBytes(StandardCharsets.UTF_8));
        run(withoutRoot(programs.resolve("bin/initdb"), "-D", data.toString(), "-U", "postgres", "-A", "password",
                "--pwfile=" + passwordFile, "-E", "UTF8", "--locale=C", "--no-sync"), new byte[0]);
        int port = freePort();
        start(port, "QUIT", folder, withoutRoot(programs.resolve("bin/postgres"), "-D", data.toString(),
                "-h", HOST, "--port=" + port, "--unix_socket_directories=", "--fsync=off", "--synchronous_commit=off",
                "--full_page_writes=off", "--autovacuum=off", "--jit=off", "--dynamic_shared_memory_type=mmap"));
        // A killed server would leave its System V segment behind. Now that goes with the last of its processes.
        String segment = Files.readAllLines(data.resolve("postmaster.pid")).get(6).trim().split(" +")[1];
        run(Arrays.asList("sh", "-c", "ipcrm -m " + segment + " || true"), new byte[0]);
        return "jdbc:postgresql://" + HOST + ":" + port + "/postgres";
    }

    /** PostgreSQL refuses to run as root. So it runs as nobody, who may still reach its files in root's folders. */
    private static List<String> withoutRoot(Path program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (IS_ROOT) {
            command.addAll(Arrays.asList("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups",
                    "--securebits=+no_setuid_fixup", "--inh-caps=+dac_override", "--ambient-caps=+dac_override"));
        }
        command.add(program.toString());
        command.addAll(Arrays.asList(arguments));
        return command;
    }

    void stop() throws IOException, InterruptedException {
        for (Map.Entry<Integer, Process> server : running.entrySet()) {
            System.setProperty(PORTS, System.getProperty(PORTS, "").replace("[" + server.getKey() + "]", ""));
            server.getValue().getOutputStream().close();
            server.getValue().waitFor(START_SECONDS, TimeUnit.SECONDS);
        }
    }

    /** Refuses the sockets that JDBC drivers open, unless they lead to our servers. Returns what lifts the fence. */
    static Runnable raiseFence() {
        ProxySelector usual = ProxySelector.getDefault();
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI uri) {
                if (!uri.getScheme().equals("socket")) {
                    return usual.select(uri);
                }
                boolean isLocal = HOST.equals(uri.getHost()) || "localhost".equals(uri.getHost());
                if (!isLocal || !System.getProperty(PORTS, "").contains("[" + uri.getPort() + "]")) {
                    throw new IllegalArgumentException("The flow tests may not connect to " + uri.getAuthority());
                }
                return Collections.singletonList(Proxy.NO_PROXY);
            }

            @Override
            public void connectFailed(URI uri, SocketAddress proxy, IOException failure) {
                usual.connectFailed(uri, proxy, failure);
            }
        });
        return () -> ProxySelector.setDefault(usual);
    }

    private void start(int port, String stopSignal, Path folder, List<String> server)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(Arrays.asList("sh", "-c", WATCHDOG, "sh", stopSignal, folder.toString()));
        command.addAll(server);
        Path log = Files.createFile(folder.resolve("server.log"));
        try (InputStream output = Files.newInputStream(log)) {
            Process process = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
            running.put(port, process);
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(START_SECONDS);
            String printed = "";
            while (!READY.matcher(printed).find()) {
                boolean hasEnded = process.waitFor(20, TimeUnit.MILLISECONDS);
                printed += StreamUtils.copyToString(output, StandardCharsets.UTF_8);
                if (hasEnded || System.nanoTime() > deadline) {
                    throw failure(server, printed);
                }
            }
        }
        System.setProperty(PORTS, System.getProperty(PORTS, "") + "[" + port + "]");
    }

    private static void run(List<String> command, byte[] input) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String unsent = "";
        try (OutputStream pipe = process.getOutputStream()) {
            pipe.write(input);
        } catch (IOException endedEarly) {
            unsent = endedEarly.getMessage();
        }
        String printed = StreamUtils.copyToString(process.getInputStream(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw failure(command, printed + unsent);
        }
    }

    private static IOException failure(List<String> command, String printed) {
        String end = printed.substring(Math.max(0, printed.length() - 300)).replaceAll("\\s+", " ");
        return new IOException("A test server did not start. " + new File(command.get(0)).getName() + " said: " + end);
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            return socket.getLocalPort();
        }
    }

    private static URL resource(String name) throws IOException {
        URL resource = TestServers.class.getClassLoader().getResource(name);
        if (resource == null || File.separatorChar != '/') {
            throw new IOException("A test server did not start. It needs Linux or macOS, and a library with " + name);
        }
        return resource;
    }

    /** The folder with the programs of the resource's jar. It is filled once, and appears only when it is complete. */
    private static Path unpacked(URL resource, Unpacker unpacker) throws IOException, InterruptedException {
        String jar = new File(((JarURLConnection) resource.openConnection()).getJarFileURL().getPath()).getName();
        Path parent = Paths.get(System.getProperty("test.servers.folder", "target/test-servers")).toAbsolutePath();
        Path programs = parent.resolve(jar.replace(".jar", ""));
        if (!Files.isDirectory(programs)) {
            Path incomplete = Files.createTempDirectory(Files.createDirectories(parent), "scratch.");
            unpacker.unpackInto(incomplete);
            if (!incomplete.toFile().renameTo(programs.toFile())) { // another JVM was faster
                FileSystemUtils.deleteRecursively(incomplete);
            }
        }
        return programs;
    }

    private interface Unpacker {
        void unpackInto(Path folder) throws IOException, InterruptedException;
    }
}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:VHZJm kfWYl:vc4xj Cy5N4:urnOu 4lB91:aXGrq 2aIhx:Iaq4b Ep45z:wx0Ya
// 50mmQ:fsvdf nrDQN:L5Rf4 pCUfG:W0ibC 25xN9:j3jTf rTlC4:fbtwR da8Cp:y51Un
// jplCt:QacVd KY3T5:7evTr dOVsR:jE9wR kXKzl:VcwNn d2qbj:xkd5m OrhQI:KHhJL
// GfotV:r8AVF owntH:9OJNv yVp5B:JUvdd 0VTVd:BsHEA
