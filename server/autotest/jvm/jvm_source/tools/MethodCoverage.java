package autotest.tools;

import autotest.hooks.ClassLayout;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jacoco.core.internal.data.CRC64;
import org.jacoco.core.internal.flow.ClassProbesAdapter;
import org.jacoco.core.internal.flow.ClassProbesVisitor;
import org.jacoco.core.internal.flow.MethodProbesVisitor;
import org.jacoco.core.internal.instr.ClassInstrumenter;
import org.jacoco.core.internal.instr.IProbeArrayStrategy;
import org.jacoco.core.internal.instr.InstrSupport;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Gives each method JaCoCo's probes in an array of its own. No member is added, so the JVM can redefine the class. */
final class MethodCoverage implements Opcodes {
    private static final String PROBES = "autotest/hooks/MethodProbes";

    private MethodCoverage() {}

    static ClassLayout layout(byte[] original) {
        ClassLayout layout = new ClassLayout();
        ClassNode outline = AsmBytecode.read(original, ClassReader.SKIP_CODE);
        outline.innerClasses.clear(); // it also lists those that the code merely uses
        outline.sourceDebug = null; // Kotlin's map of inlined lines, which it repeats in an annotation
        if (outline.invisibleAnnotations != null) {
            outline.invisibleAnnotations.removeIf(annotation -> annotation.desc.endsWith("/SourceDebugExtension;"));
        }
        for (FieldNode field : outline.fields) {
            field.value = (field.access & ACC_PRIVATE) == 0 ? field.value : null;
        }
        ClassWriter writer = new ClassWriter(0);
        outline.accept(writer);
        layout.outline = CRC64.classId(writer.toByteArray());

        ClassNode type = AsmBytecode.read(original, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        Iterator<Integer> counts = probeCounts(original).iterator();
        for (MethodNode method : type.methods) {
            ClassWriter alone = new ClassWriter(0);
            alone.visit(type.version, 0, type.name, null, type.superName, null);
            method.accept(alone);
            String name = type.name.replace('/', '.') + "#" + method.name + method.desc;
            layout.methods.put(name + "@" + Long.toHexString(CRC64.classId(alone.toByteArray())), counts.next());
        }
        return layout;
    }

    private static List<Integer> probeCounts(byte[] original) {
        List<Integer> counts = new ArrayList<>();
        ClassProbesVisitor methods = new ClassProbesVisitor() {
            @Override
            public MethodProbesVisitor visitMethod(int access, String name, String desc, String signature, String[] thrown) {
                counts.add(0);
                return null;
            }

            @Override
            public void visitTotalProbeCount(int count) {}
        };
        new ClassReader(original).accept(new ClassProbesAdapter(methods, false) {
            @Override
            public int nextId() {
                return counts.set(counts.size() - 1, counts.get(counts.size() - 1) + 1);
            }
        }, 0);
        return counts;
    }

    static ClassNode instrument(byte[] original) {
        ArrayOfMethod array = new ArrayOfMethod();
        Iterator<Map.Entry<String, Integer>> methods = layout(original).methods.entrySet().iterator();
        ClassWriter writer = new ClassWriter(0);
        ClassInstrumenter instrumenter = new ClassInstrumenter(array, writer) {
            @Override
            public MethodProbesVisitor visitMethod(int access, String name, String desc, String signature, String[] thrown) {
                array.method = methods.next();
                array.nextProbe = 0;
                return super.visitMethod(access, name, desc, signature, thrown);
            }
        };
        new ClassReader(original).accept(new ClassProbesAdapter(instrumenter, InstrSupport.needsFrames(InstrSupport.getMajorVersion(original))) {
            @Override
            public int nextId() {
                return array.nextProbe++;
            }
        }, ClassReader.EXPAND_FRAMES);

        ClassNode type = AsmBytecode.read(writer.toByteArray(), 0);
        type.methods.stream().filter(method -> method.name.equals("<clinit>")).forEach(MethodCoverage::markInitializer);
        return type;
    }

    private static void markInitializer(MethodNode method) {
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node.getOpcode() == RETURN) {
                method.instructions.insertBefore(node, Readings.hook(PROBES, "leaveInitializer", "()V"));
            }
        }
        method.instructions.insert(Readings.hook(PROBES, "enterInitializer", "()V"));
    }

    private static final class ArrayOfMethod implements IProbeArrayStrategy {
        Map.Entry<String, Integer> method;
        int nextProbe;

        @Override
        public int storeInstance(MethodVisitor code, boolean isInitializer, int variable) {
            code.visitLdcInsn(method.getKey());
            code.visitLdcInsn(method.getValue());
            code.visitMethodInsn(INVOKESTATIC, PROBES, "enter", "(Ljava/lang/String;I)[Z", false);
            code.visitVarInsn(ASTORE, variable);
            return 2; // the most that these instructions put on the stack
        }

        @Override
        public void addMembers(ClassVisitor type, int probeCount) {}
    }
}
