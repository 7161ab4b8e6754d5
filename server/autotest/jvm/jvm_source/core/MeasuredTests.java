package autotest.worker;

import autotest.hooks.Agent;
import autotest.hooks.Bytecode;
import autotest.hooks.ClassLayout;
import autotest.hooks.MethodProbes;
import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers which methods each test ran. That gives the tests which an edit affects, and the coverage of all. */
final class MeasuredTests {
    private final Main worker;
    private final Bytecode bytecode;
    /** Probes by method, for each "class#test". What ran at a class's start is under "class#". */
    private final Map<String, Map<String, boolean[]>> records = new HashMap<>();
    private final Map<String, ClassLayout> layouts = new HashMap<>();
    private final Map<String, boolean[]> reportedProbes = new HashMap<>();

    // These are about the current class loader.
    private final Set<String> ranMethods = new HashSet<>();
    /** Methods that had run before they were redefined, and have not since. Something may hold their old result. */
    private final Set<String> notRunAgain = new HashSet<>();

    // These are about the current run.
    private final Set<String> begunTests = new HashSet<>();
    private String testClass;

    MeasuredTests(Main worker, Bytecode bytecode) {
        this.worker = worker;
        this.bytecode = bytecode;
        worker.operations.put("redefine", this::redefine);
        worker.operations.put("notRunAgain", arguments -> notRunAgain);
        worker.operations.put("lines", this::lines);
    }

    void forgetLoader() {
        ranMethods.clear();
        notRunAgain.clear();
    }

    /** The run is recorded under this name, unless it is null. */
    void beginRun(String name) {
        testClass = name;
        begunTests.clear();
        Map<String, boolean[]> empty = new ConcurrentHashMap<>();
        MethodProbes.ofStart = name == null ? empty : records.computeIfAbsent(name + "#", first -> empty);
    }

    /** The cases of a parameterized test share one record. */
    void beginTest(String method) {
        if (testClass != null) {
            String test = testClass + "#" + method;
            if (begunTests.add(test)) {
                records.put(test, new ConcurrentHashMap<>());
            }
            MethodProbes.recordTestIn(records.get(test));
        }
    }

    void endTest() {
        MethodProbes.recordTestIn(null);
    }

    void endRun() {
        endTest();
        for (String test : begunTests) {
            for (String method : records.get(test).keySet()) {
                ranMethods.add(method);
                notRunAgain.remove(ClassLayout.withoutChecksum(method));
            }
        }
    }

    /** Takes new class files by class name. Afterwards, the caller puts them in the place of the old ones. */
    private Object redefine(Map<String, Object> arguments) throws IOException {
        Set<String> changedMethods = new HashSet<>();
        List<String> changedOutlines = new ArrayList<>();
        List<ClassDefinition> definitions = new ArrayList<>();
        for (Map.Entry<String, String> file : Json.<Map<String, String>>as(arguments.get("classes")).entrySet()) {
            String name = file.getKey();
            byte[] code = Files.readAllBytes(Paths.get(file.getValue()));
            ClassLayout before = worker.project.owns(name) ? layoutOf(name) : new ClassLayout();
            ClassLayout after = bytecode.layout(code);
            layouts.put(name, after);
            reportedProbes.remove(name);
            before.methods.keySet().stream().filter(method -> !after.methods.containsKey(method)).forEach(changedMethods::add);
            if (before.outline != after.outline) {
                changedOutlines.add(name);
            } else if (worker.project.loaded(name) != null) {
                definitions.add(new ClassDefinition(worker.project.loaded(name), worker.project.instrumented(name, code)));
            }
        }
        List<String> affected = new ArrayList<>();
        records.forEach((test, probes) -> {
            if (!Collections.disjoint(probes.keySet(), changedMethods)) {
                affected.add(test);
            }
        });
        changedMethods.stream().filter(ranMethods::contains).map(ClassLayout::withoutChecksum).forEach(notRunAgain::add);
        boolean isRedefined = changedOutlines.isEmpty() && redefined(definitions);
        return Json.object("isRedefined", isRedefined, "changedOutlines", changedOutlines, "affected", affected);
    }

    private static boolean redefined(List<ClassDefinition> definitions) {
        try {
            Agent.instrumentation.redefineClasses(definitions.toArray(new ClassDefinition[0]));
            return true;
        } catch (ClassNotFoundException | UnmodifiableClassException | UnsupportedOperationException | LinkageError refused) {
            return false;
        }
    }

    /** What the given records cover together, by class. Null stands for the same lines as the last time. */
    private Object lines(Map<String, Object> arguments) throws IOException {
        Map<String, boolean[]> joined = new HashMap<>();
        for (String test : Json.<List<String>>as(arguments.get("tests"))) {
            records.getOrDefault(test, Collections.emptyMap()).forEach((method, probes) -> {
                boolean[] all = joined.computeIfAbsent(method, first -> new boolean[probes.length]);
                for (int i = 0; i < all.length; i++) {
                    all[i] |= probes[i];
                }
            });
        }
        Map<String, Object> lines = new HashMap<>();
        for (String name : worker.project.classNames()) {
            boolean[] probes = probesOf(layoutOf(name), joined);
            boolean isKnown = Arrays.equals(probes, reportedProbes.put(name, probes));
            lines.put(name, isKnown ? null : bytecode.lineCounts(worker.project.bytesOf(name), name, probes));
        }
        return lines;
    }

    private static boolean[] probesOf(ClassLayout layout, Map<String, boolean[]> byMethod) {
        boolean[] probes = new boolean[layout.methods.values().stream().mapToInt(count -> count).sum()];
        int start = 0;
        for (Map.Entry<String, Integer> method : layout.methods.entrySet()) {
            if (byMethod.containsKey(method.getKey())) {
                System.arraycopy(byMethod.get(method.getKey()), 0, probes, start, method.getValue());
            }
            start += method.getValue();
        }
        return probes;
    }

    private ClassLayout layoutOf(String name) throws IOException {
        if (!layouts.containsKey(name)) {
            layouts.put(name, bytecode.layout(worker.project.bytesOf(name)));
        }
        return layouts.get(name);
    }
}
