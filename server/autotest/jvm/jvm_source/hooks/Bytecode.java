package autotest.hooks;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What needs ASM or JaCoCo. They live in a class loader of their own, since projects bring other versions. */
public interface Bytecode {
    void installGuard(Instrumentation instrumentation) throws UnmodifiableClassException;

    void installSimulations(Instrumentation instrumentation) throws UnmodifiableClassException;

    ProjectCode projectCode(Map<String, Path> classFiles);

    byte[] instrument(byte[] original, String name) throws IOException;

    /** Keeps all of JaCoCo's probes, in {@link MethodProbes}. */
    byte[] instrumentByMethod(byte[] original);

    ClassLayout layout(byte[] original);

    /** For each line with code: its number, its covered instructions, its covered branches and all its branches. */
    List<Object> lineCounts(byte[] original, String name, boolean[] probes) throws IOException;

    Map<String, Object> header(byte[] original);

    List<Object> methods(byte[] original);

    /** The lines that ran, or only those of them that have a branch which was not taken. */
    List<Integer> coveredLines(byte[] original, String name, boolean[] probes, boolean withMissedBranch) throws IOException;

    /** The lines that have an instruction which did not run, or a branch which was not taken. */
    List<Integer> unfinishedLines(byte[] original, String name, boolean[] probes) throws IOException;
}
