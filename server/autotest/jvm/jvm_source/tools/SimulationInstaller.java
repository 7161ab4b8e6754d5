package autotest.tools;

import autotest.hooks.Influences;
import autotest.hooks.SimulatedClock;
import autotest.hooks.SimulatedOrder;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Connects the JDK's clocks and hashed collections, and the project's libraries, to the simulations. */
final class SimulationInstaller implements ClassFileTransformer, Opcodes {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String SYSTEM_PROPERTIES = "org/springframework/core/env/MapPropertySource";
    private static final String[] CLOCKS = {
        "java/time/Clock", "java/time/Clock$SystemClock", "java/time/Clock$SystemInstantSource", "java/util/Date",
        "java/util/GregorianCalendar", "java/util/JapaneseImperialCalendar", "sun/util/locale/provider/CalendarProviderImpl",
    };
    private static final String[] HASHED = {
        "java/util/HashMap", "java/util/HashMap$KeySet", "java/util/HashMap$Values", "java/util/HashMap$EntrySet",
        "java/util/HashSet", "java/util/concurrent/ConcurrentHashMap", "java/util/concurrent/ConcurrentHashMap$KeySetView",
        "java/util/concurrent/ConcurrentHashMap$ValuesView", "java/util/concurrent/ConcurrentHashMap$EntrySetView",
        "java/util/ImmutableCollections$Set12", "java/util/ImmutableCollections$SetN", "java/util/ImmutableCollections$MapN",
        "java/util/ImmutableCollections$MapN$1",
    };
    /** A library's class that has none of these in its constants reads nothing. */
    private static final String[] SIGNS_OF_READING = {
        "currentTimeMillis", "Random", "random", "getenv", "user.", "getLocalHost", "availableProcessors",
    };

    private final Map<String, Consumer<ClassNode>> jdkChanges = new HashMap<>();
    private final ClassLoader libraries = ClassLoader.getSystemClassLoader();

    static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        // The hooks must be ready before the collections that class loading itself uses call them.
        SimulatedOrder.set(SimulatedOrder.Order.OWN);
        SimulatedClock.currentTimeMillis();
        Thread.currentThread().getStackTrace(); // The first trace of the JDK's own frames walks a set.
        SimulationInstaller installer = new SimulationInstaller();
        Arrays.stream(CLOCKS).forEach(name -> installer.jdkChanges.put(name, SimulationInstaller::shiftClock));
        Arrays.stream(HASHED).forEach(name -> installer.jdkChanges.put(name, SimulationInstaller::reorder));
        installer.jdkChanges.put("java/util/Collections", type -> Readings.instrument(type, false)); // for shuffle
        List<Class<?>> classes = new ArrayList<>();
        for (String name : installer.jdkChanges.keySet()) {
            try {
                classes.add(Class.forName(name.replace('/', '.'), true, null));
            } catch (ClassNotFoundException absentFromThisJdk) {
                continue;
            }
        }
        instrumentation.addTransformer(installer, true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        Consumer<ClassNode> change = loader == null ? jdkChanges.get(name) : null;
        if (loader == libraries && name != null) {
            change = libraryChange(name, bytes);
        }
        if (change == null) {
            return null;
        }
        ClassNode type = new ClassNode();
        ClassReader reader = new ClassReader(bytes);
        reader.accept(type, 0);
        change.accept(type);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static Consumer<ClassNode> libraryChange(String name, byte[] bytes) {
        if (name.equals(SYSTEM_PROPERTIES)) {
            return SimulationInstaller::simulateSettings;
        }
        if (Influences.isFramework(name.replace('/', '.'))) {
            return null;
        }
        String constants = new String(bytes, StandardCharsets.ISO_8859_1);
        for (String sign : SIGNS_OF_READING) {
            if (constants.contains(sign)) {
                return type -> Readings.instrument(type, !Readings.mayRememberTime(type));
            }
        }
        return null;
    }

    private static void simulateSettings(ClassNode type) {
        for (MethodNode method : type.methods) {
            if (method.name.equals("getProperty")) {
                filterResult(method, 1, Readings.MACHINE, "setting", "Ljava/lang/String;");
            }
        }
    }

    /** A method that makes an instant from the precise time uses the milliseconds only as a rough base. */
    private static void shiftClock(ClassNode type) {
        for (MethodNode method : type.methods) {
            boolean isPrecise = method.name.equals("instant") || method.name.equals("currentInstant");
            for (AbstractInsnNode node : method.instructions.toArray()) {
                String called = node instanceof MethodInsnNode ? ((MethodInsnNode) node).name : "";
                if (isPrecise && called.equals("ofEpochSecond")) {
                    method.instructions.insert(node,
                            Readings.hook(Readings.CLOCK, "shifted", "(Ljava/time/Instant;)Ljava/time/Instant;"));
                } else if (!isPrecise && called.equals("currentTimeMillis")) {
                    ((MethodInsnNode) node).owner = Readings.CLOCK;
                }
            }
        }
    }

    private static void reorder(ClassNode type) {
        for (MethodNode method : type.methods) {
            // These two go through an iterator that is reordered already, and reversing twice changes nothing.
            boolean isIterator = method.name.equals("iterator") && !type.name.equals("java/util/HashSet");
            boolean isToArray = method.name.equals("toArray") && !type.name.endsWith("$SetN");
            if (isIterator || isToArray || method.name.equals("spliterator")) {
                filterResult(method, 0, Readings.ORDER, method.name, OBJECT);
            } else if (method.name.equals("forEach") && Type.getArgumentTypes(method.desc).length == 1) {
                String action = Type.getArgumentTypes(method.desc)[0].getDescriptor();
                String source = action.contains("BiConsumer") ? "Ljava/util/Map;" : "Ljava/util/Collection;";
                InsnList first = new InsnList();
                first.add(new VarInsnNode(ALOAD, 1));
                first.add(new VarInsnNode(ALOAD, 0));
                first.add(Readings.hook(Readings.ORDER, "forEach", "(" + action + source + ")" + action));
                first.add(new VarInsnNode(ASTORE, 1));
                method.instructions.insert(first);
            }
        }
    }

    /** Makes the method return what the hook makes of its result and one of its variables. */
    private static void filterResult(MethodNode method, int variable, String owner, String hook, String variableType) {
        String result = Type.getReturnType(method.desc).getDescriptor();
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node.getOpcode() == ARETURN) {
                method.instructions.insertBefore(node, new VarInsnNode(ALOAD, variable));
                method.instructions.insertBefore(node, Readings.hook(owner, hook, "(" + result + variableType + ")" + result));
            }
        }
    }
}
