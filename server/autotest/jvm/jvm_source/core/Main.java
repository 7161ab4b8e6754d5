package autotest.worker;

import autotest.hooks.Agent;
import autotest.hooks.Bytecode;
import autotest.hooks.Guard;
import autotest.hooks.Influences;
import autotest.hooks.Trace;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** The worker: it runs what Python asks for, reports what happened, and decides nothing. */
public final class Main {
    interface Operation {
        Object run(Map<String, Object> arguments) throws Throwable;
    }

    /** A group of operations that needs libraries which only some projects have. */
    interface Extension {
        void register(Main worker);
    }

    private static final double FULL_HEAP = 0.9;
    private static final byte[] OUT_OF_MEMORY = "OutOfMemoryError".getBytes(StandardCharsets.US_ASCII);

    final Map<String, Operation> operations = new HashMap<>();
    final Interpreter interpreter = new Interpreter();
    final Simulation simulation = new Simulation();
    final MeasuredTests measured;
    ProjectLoader project;
    /** A second copy of the project's classes, which are initialised in other surroundings. */
    private ProjectLoader twin;
    private final Bytecode bytecode;
    private final Channel channel = new Channel();
    private final Compiler compiler = new Compiler();

    private Main(Bytecode bytecode) {
        this.bytecode = bytecode;
        measured = new MeasuredTests(this, bytecode);
        operations.put("load", this::load);
        operations.put("index", arguments -> project.headers());
        operations.put("code", arguments -> bytecode.methods(project.bytesOf((String) arguments.get("name"))));
        operations.put("describe", arguments -> Descriptions.of((String) arguments.get("name"), project));
        operations.put("evaluate", arguments -> Snapshots.of(interpreter.evaluate(arguments.get("expression"))));
        operations.put("value", arguments -> interpreter.evaluate(arguments.get("expression")));
        operations.put("compile", compiler::compile);
        operations.put("coverage", arguments -> coverageOfTestRun());
        operations.put("unfinished", arguments -> project.unfinishedLines((String) arguments.get("name"), (String) arguments.get("probes")));
        operations.put("environment", simulation::setEnvironment);
        operations.put("loaded", arguments -> Preloading.loaded());
        operations.put("preload", arguments -> Preloading.start(Json.as(arguments.get("names"))));
        operations.put("swap", arguments -> swapWithTwin());
    }

    /** Arguments: the class path of the bytecode tools, the one writable folder, then the extensions. */
    public static void main(String[] arguments) throws Exception {
        OutputStream log = new FileOutputStream(FileDescriptor.err);
        muteProjectStreams();
        ClassLoader tools = new URLClassLoader(ProjectLoader.urls(Arrays.asList(arguments[0].split(File.pathSeparator))),
                ClassLoader.getSystemClassLoader().getParent());
        Main worker = new Main((Bytecode) tools.loadClass("autotest.tools.AsmBytecode").getConstructor().newInstance());
        worker.bytecode.installGuard(Agent.instrumentation);
        worker.bytecode.installSimulations(Agent.instrumentation);
        Guard.arm(new File(arguments[1]));
        for (int i = 2; i < arguments.length; i++) {
            ((Extension) Class.forName("autotest.worker." + arguments[i]).getDeclaredConstructor().newInstance()).register(worker);
        }
        try {
            worker.serve();
        } catch (OutOfMemoryError full) {
            log.write(OUT_OF_MEMORY);
        } finally {
            Guard.disarm();
            Runtime.getRuntime().halt(0); // The project's threads and shutdown hooks must not keep the JVM alive.
        }
    }

    private static void muteProjectStreams() {
        PrintStream silence = new PrintStream(new OutputStream() {
            @Override
            public void write(int ignored) {}

            @Override
            public void write(byte[] ignored, int start, int length) {}
        });
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(silence);
        System.setErr(silence);
    }

    /** Asks Python in the middle of an operation. It may need operations of its own to find the answer. */
    Object ask(Map<String, Object> question) throws IOException {
        channel.send(Json.object("ask", question));
        return serve();
    }

    /** Runs operations until an answer comes, or Python has gone. */
    private Object serve() throws IOException {
        for (Map<String, Object> message = channel.receive(); message != null; message = channel.receive()) {
            if (message.containsKey("answer")) {
                return message.get("answer");
            }
            Map<String, Object> reply;
            try {
                reply = Json.object("result", operations.get(message.get("op")).run(message));
            } catch (Throwable failure) {
                Guard.Stopped hit = Guard.takeHit();
                reply = Json.object("error", Failures.chain(hit == null ? failure : hit));
            }
            Thread.interrupted();
            checkMemory();
            channel.send(reply);
        }
        return null;
    }

    /** An operation that leaves the heap full would make the next ones fail in its place. */
    private static void checkMemory() {
        if (isHeapFull()) {
            System.gc();
            if (isHeapFull()) {
                throw new OutOfMemoryError();
            }
        }
    }

    private static boolean isHeapFull() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() * FULL_HEAP;
    }

    private Object load(Map<String, Object> arguments) throws Exception {
        List<String> folders = Json.as(arguments.get("folders"));
        List<String> traced = Json.as(arguments.get("traced"));
        use(new ProjectLoader(folders, traced, bytecode, (Boolean) arguments.get("probesByMethod")));
        measured.forgetLoader();
        twin = null;
        Trace.PROBES.clear();
        return null;
    }

    private Object swapWithTwin() {
        ProjectLoader left = project;
        use(twin == null ? new ProjectLoader(left) : twin);
        twin = left;
        return null;
    }

    private void use(ProjectLoader loader) {
        project = loader;
        Thread.currentThread().setContextClassLoader(loader);
        Influences.watch(loader::owns, loader.readByInitializers);
        interpreter.reset(loader);
    }

    /** What the project's code went through since the trace began. Mapping probes to lines is slow. */
    Map<String, Object> coverage(boolean withLines) throws IOException {
        Map<String, Object> coverage = Json.object("probes", project.hitProbes(), "boundaries", new TreeSet<>(Trace.BOUNDARIES));
        if (withLines) {
            coverage.put("lines", project.coveredLines(false));
        }
        return coverage;
    }

    private Map<String, Object> coverageOfTestRun() throws IOException {
        Map<String, Object> coverage = coverage(true);
        coverage.put("linesWithMissedBranch", project.coveredLines(true));
        return coverage;
    }
}
