package autotest.tools;

import autotest.hooks.Bytecode;
import autotest.hooks.ClassLayout;
import autotest.hooks.ProjectCode;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.internal.data.CRC64;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Reads and instruments class files with ASM and JaCoCo. JaCoCo's probes go to arrays that {@code Trace} keeps. */
public final class AsmBytecode implements Bytecode {
    private final Instrumenter jacoco = new Instrumenter((id, name, count, code) -> {
        code.visitLdcInsn(name.replace('/', '.'));
        code.visitLdcInsn(count);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, Tracer.TRACE, "probes", "(Ljava/lang/String;I)[Z", false);
        return 2; // the most that these instructions put on the stack
    });

    @Override
    public void installGuard(Instrumentation instrumentation) throws UnmodifiableClassException {
        GuardInstaller.install(instrumentation);
    }

    @Override
    public void installSimulations(Instrumentation instrumentation) throws UnmodifiableClassException {
        SimulationInstaller.install(instrumentation);
        SchedulingInstaller.install(instrumentation);
        instrumentation.addTransformer(new MockKLookUps());
    }

    @Override
    public ProjectCode projectCode(Map<String, Path> classFiles) {
        return new FileChangers(classFiles);
    }

    @Override
    public byte[] instrument(byte[] original, String name) throws IOException {
        // JaCoCo goes first, so that its probes are the ones that the build's own test run will have.
        ClassNode type = read(jacoco.instrument(original, name), 0);
        Tracer.instrument(type, false);
        return withReadings(type);
    }

    @Override
    public byte[] instrumentByMethod(byte[] original) {
        ClassNode type = MethodCoverage.instrument(original);
        Tracer.instrument(type, true);
        return withReadings(type);
    }

    @Override
    public ClassLayout layout(byte[] original) {
        return MethodCoverage.layout(original);
    }

    private static byte[] withReadings(ClassNode type) {
        Readings.instrumentProjectClass(type);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    @Override
    public Map<String, Object> header(byte[] original) {
        return CodeFacts.header(read(original, ClassReader.SKIP_CODE));
    }

    @Override
    public List<Object> methods(byte[] original) {
        return CodeFacts.methods(read(original, ClassReader.SKIP_FRAMES));
    }

    @Override
    public List<Integer> coveredLines(byte[] original, String name, boolean[] probes, boolean withMissedBranch) throws IOException {
        return linesWhere(original, name, probes, line -> line.getInstructionCounter().getCoveredCount() > 0
                && (!withMissedBranch || line.getBranchCounter().getMissedCount() > 0));
    }

    @Override
    public List<Integer> unfinishedLines(byte[] original, String name, boolean[] probes) throws IOException {
        return linesWhere(original, name, probes,
                line -> line.getInstructionCounter().getMissedCount() + line.getBranchCounter().getMissedCount() > 0);
    }

    @Override
    public List<Object> lineCounts(byte[] original, String name, boolean[] probes) throws IOException {
        List<Object> counts = new ArrayList<>();
        for (IClassCoverage type : analyze(original, name, probes)) {
            for (int number = type.getFirstLine(); number <= type.getLastLine(); number++) {
                ILine line = type.getLine(number);
                if (line.getInstructionCounter().getTotalCount() > 0) {
                    counts.add(Arrays.asList(number, line.getInstructionCounter().getCoveredCount(),
                            line.getBranchCounter().getCoveredCount(), line.getBranchCounter().getTotalCount()));
                }
            }
        }
        return counts;
    }

    private static Collection<IClassCoverage> analyze(byte[] original, String name, boolean[] probes) throws IOException {
        ExecutionDataStore data = new ExecutionDataStore();
        data.put(new ExecutionData(CRC64.classId(original), name.replace('.', '/'), probes));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(data, coverage).analyzeClass(original, name);
        return coverage.getClasses();
    }

    private static List<Integer> linesWhere(byte[] original, String name, boolean[] probes, Predicate<ILine> isWanted)
            throws IOException {
        List<Integer> lines = new ArrayList<>();
        for (IClassCoverage type : analyze(original, name, probes)) {
            for (int line = type.getFirstLine(); line <= type.getLastLine(); line++) {
                if (isWanted.test(type.getLine(line))) {
                    lines.add(line);
                }
            }
        }
        return lines;
    }

    static ClassNode read(byte[] bytes, int options) {
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, options);
        return type;
    }
}
