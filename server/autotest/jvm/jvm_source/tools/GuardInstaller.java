package autotest.tools;

import autotest.tools.GuardHooks.Hook;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes the JDK's own I/O methods ask the guard first. {@link GuardHooks} lists them. */
public final class GuardInstaller implements ClassFileTransformer {
    private static final String HOOKS_PACKAGE = "autotest/hooks/";

    private final Map<String, List<Hook>> hooksByClass = new HashMap<>();
    private final Set<String> guarded = ConcurrentHashMap.newKeySet();

    private GuardInstaller() {}

    public static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        GuardInstaller installer = new GuardInstaller();
        Set<Class<?>> classes = new HashSet<>();
        for (Hook hook : GuardHooks.ALL) {
            try {
                classes.add(Class.forName(hook.className.replace('/', '.'), false, null));
                installer.hooksByClass.computeIfAbsent(hook.className, name -> new ArrayList<>()).add(hook);
            } catch (ClassNotFoundException absentFromThisJdk) {
                continue;
            }
        }
        instrumentation.addTransformer(installer, true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
        // The JVM swallows a transformer's exceptions, and project code must never run unguarded.
        if (!installer.guarded.equals(installer.hooksByClass.keySet())) {
            throw new IllegalStateException("The guard fits only " + installer.guarded + " of this JDK");
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        List<Hook> hooks = loader == null ? hooksByClass.get(name) : null;
        if (hooks == null) {
            return null;
        }
        Set<Hook> applied = new HashSet<>();
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String descriptor, String generic, String[] thrown) {
                MethodVisitor code = super.visitMethod(access, method, descriptor, generic, thrown);
                List<Hook> matching = new ArrayList<>();
                for (Hook hook : hooks) {
                    if ((method + descriptor).matches(hook.methods) && !(isView(hook) && Modifier.isStatic(access))) {
                        matching.add(hook);
                    }
                }
                applied.addAll(matching);
                return matching.isEmpty() ? code : new Checks(code, old, matching);
            }
        }, 0);
        byte[] changed = writer.toByteArray();
        // In some versions, an attribute view inherits all of its methods.
        if (!applied.isEmpty() || isView(hooks.get(0))) {
            guarded.add(name);
        }
        return changed;
    }

    private static boolean isView(Hook hook) {
        return hook.className.contains("AttributeView");
    }

    /** Adds the calls of the guard to one method. */
    private static final class Checks extends MethodVisitor {
        private final Class<?> owner;
        private final List<Hook> hooks;

        Checks(MethodVisitor code, Class<?> owner, List<Hook> hooks) {
            super(Opcodes.ASM9, code);
            this.owner = owner;
            this.hooks = hooks;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            callGuard(false);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.RETURN || opcode == Opcodes.ARETURN) {
                callGuard(true);
            }
            super.visitInsn(opcode);
        }

        private void callGuard(boolean isAtEnd) {
            for (Hook hook : hooks) {
                if (hook.isAtEnd == isAtEnd) {
                    StringBuilder descriptor = new StringBuilder("(");
                    for (Object operand : hook.operands) {
                        push(operand);
                        descriptor.append(isInt(operand) ? "I" : "Ljava/lang/Object;");
                    }
                    String[] check = hook.check.split("\\.");
                    mv.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS_PACKAGE + check[0], check[1], descriptor + ")V", false);
                }
            }
        }

        private static boolean isInt(Object operand) {
            return operand.equals(GuardHooks.INT_2) || operand.equals(GuardHooks.INT_3);
        }

        private void push(Object operand) {
            if (operand instanceof Integer) {
                mv.visitVarInsn(Opcodes.ALOAD, (Integer) operand);
            } else if (isInt(operand)) {
                mv.visitVarInsn(Opcodes.ILOAD, operand.equals(GuardHooks.INT_2) ? 2 : 3);
            } else if (operand.equals(GuardHooks.RESULT)) {
                mv.visitInsn(Opcodes.DUP);
            } else {
                Field field = field((String) operand);
                mv.visitVarInsn(Opcodes.ALOAD, 0);
                mv.visitFieldInsn(Opcodes.GETFIELD, Type.getInternalName(owner), field.getName(), Type.getDescriptor(field.getType()));
            }
        }

        private Field field(String name) {
            for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (field.getName().equals(name)) {
                        return field;
                    }
                }
            }
            throw new IllegalStateException(owner + " has no field " + name);
        }
    }
}
