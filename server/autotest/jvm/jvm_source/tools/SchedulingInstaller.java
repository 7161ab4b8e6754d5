package autotest.tools;

import autotest.hooks.CaseThreads;
import autotest.hooks.Timers;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes the JDK report when a thread starts, parks or is woken, and when a task is scheduled for later. */
final class SchedulingInstaller implements ClassFileTransformer, Opcodes {
    private static final String THREADS = "autotest/hooks/CaseThreads";
    private static final String TIMERS = "autotest/hooks/Timers";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String LOCK_SUPPORT = "java/util/concurrent/locks/LockSupport";
    private static final List<String> CLASSES = Arrays.asList(LOCK_SUPPORT, "java/lang/Thread", "java/lang/VirtualThread",
            "java/util/Timer", "java/util/concurrent/ScheduledThreadPoolExecutor", "java/util/concurrent/ForkJoinPool",
            "java/util/concurrent/DelayScheduler");

    static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        openSchedulers(instrumentation);
        CaseThreads.unparked(); // A class that is first loaded inside a park could park again.
        List<Class<?>> classes = new ArrayList<>();
        for (String name : CLASSES) {
            try {
                classes.add(Class.forName(name.replace('/', '.'), false, null));
            } catch (ClassNotFoundException absentFromThisJdk) {
                continue;
            }
        }
        instrumentation.addTransformer(new SchedulingInstaller(), true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    }

    /** Lets the hooks, and not the project, reach the tasks' fields. By reflection, since Java 8 has no modules. */
    private static void openSchedulers(Instrumentation instrumentation) {
        try {
            Class<?> module = Class.forName("java.lang.Module");
            Set<Object> hooks = Collections.singleton(Class.class.getMethod("getModule").invoke(Timers.class));
            Map<String, Set<Object>> opened = new HashMap<>();
            opened.put("java.util", hooks);
            opened.put("java.util.concurrent", hooks);
            Instrumentation.class.getMethod("redefineModule", module, Set.class, Map.class, Map.class, Set.class, Map.class)
                    .invoke(instrumentation, Class.class.getMethod("getModule").invoke(Object.class), hooks,
                            Collections.emptyMap(), opened, Collections.emptySet(), Collections.emptyMap());
        } catch (ClassNotFoundException java8) {
            return;
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (loader != null || !CLASSES.contains(name)) {
            return null;
        }
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, 0);
        for (MethodNode method : type.methods) {
            if (name.equals(LOCK_SUPPORT)) {
                hookLockSupport(method);
            } else {
                hookNativeCalls(method.instructions);
                hookEntry(name.substring(name.lastIndexOf('/') + 1) + "." + method.name + method.desc, method.instructions);
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void hookLockSupport(MethodNode method) {
        InsnList code = method.instructions;
        if (method.name.equals("unpark")) {
            code.insert(call(THREADS, "unparking", OBJECT, load(0)));
        } else if (method.name.startsWith("park")) {
            for (AbstractInsnNode node : code.toArray()) {
                if (node.getOpcode() == RETURN) {
                    code.insertBefore(node, call(THREADS, "unparked", ""));
                }
            }
            VarInsnNode nanos = new VarInsnNode(LLOAD, method.desc.startsWith("(J") ? 0 : 1);
            code.insert(method.name.equals("parkNanos") ? call(THREADS, "parking", "J", nanos) : call(THREADS, "parking", ""));
        }
    }

    /** ForkJoinPool goes past LockSupport in some JDKs. */
    private static void hookNativeCalls(InsnList code) {
        for (AbstractInsnNode node : code.toArray()) {
            if (!(node instanceof MethodInsnNode)) {
                continue;
            }
            MethodInsnNode called = (MethodInsnNode) node;
            boolean isUnsafe = called.owner.endsWith("/Unsafe");
            if (isUnsafe && called.name.equals("park")) {
                code.insertBefore(node, call(THREADS, "parking", ""));
                code.insert(node, call(THREADS, "unparked", ""));
            } else if (isUnsafe && called.name.equals("unpark")) {
                code.insertBefore(node, call(THREADS, "unparking", OBJECT, new InsnNode(DUP)));
            } else if (called.name.equals("start0")) {
                code.insertBefore(node, call(THREADS, "starting", OBJECT, new InsnNode(DUP)));
            }
        }
    }

    private static void hookEntry(String method, InsnList code) {
        if (method.startsWith("VirtualThread.start(L")) {
            code.insert(call(THREADS, "starting", OBJECT, load(0)));
        } else if (method.equals("ScheduledThreadPoolExecutor.triggerTime(J)J")) {
            code.insert(call(TIMERS, "delayAsked", "J", new VarInsnNode(LLOAD, 1)));
        } else if (method.startsWith("ScheduledThreadPoolExecutor.delayedExecute(")) {
            code.insert(call(TIMERS, "scheduling", OBJECT + OBJECT, load(0), load(1)));
        } else if (method.startsWith("ScheduledThreadPoolExecutor.reExecutePeriodic(")) {
            code.insert(call(TIMERS, "repeating", OBJECT + OBJECT, load(0), load(1)));
        } else if (method.startsWith("ForkJoinPool.scheduleDelayedTask(")) {
            code.insert(call(TIMERS, "forkingLater", OBJECT, load(1)));
        } else if (method.equals("Timer.sched(Ljava/util/TimerTask;JJ)V")) {
            InsnList newTime = list(load(0), load(1), new VarInsnNode(LLOAD, 2), new VarInsnNode(LLOAD, 4));
            newTime.add(new MethodInsnNode(INVOKESTATIC, TIMERS, "timing", "(" + OBJECT + OBJECT + "JJ)J", false));
            newTime.add(new VarInsnNode(LSTORE, 2));
            code.insert(newTime);
        }
    }

    private static VarInsnNode load(int variable) {
        return new VarInsnNode(ALOAD, variable);
    }

    private static InsnList call(String owner, String name, String parameters, AbstractInsnNode... arguments) {
        InsnList call = list(arguments);
        call.add(new MethodInsnNode(INVOKESTATIC, owner, name, "(" + parameters + ")V", false));
        return call;
    }

    private static InsnList list(AbstractInsnNode... nodes) {
        InsnList list = new InsnList();
        for (AbstractInsnNode node : nodes) {
            list.add(node);
        }
        return list;
    }
}
