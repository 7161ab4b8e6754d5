package autotest.tools;

import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Sends one method's readings of the clock, the machine and chance through their simulations. */
final class Readings implements Opcodes {
    static final String CLOCK = "autotest/hooks/SimulatedClock";
    static final String MACHINE = "autotest/hooks/SimulatedMachine";
    static final String ORDER = "autotest/hooks/SimulatedOrder";
    private static final String CHANCE = "autotest/hooks/SimulatedChance";
    private static final String STRING = "Ljava/lang/String;";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final Pattern OF_CLOCK = Pattern.compile("java/lang/System\\.(currentTimeMillis|nanoTime)");
    private static final Pattern OF_MACHINE = Pattern.compile(
            "java/lang/System\\.(getProperty|getProperties|getenv|lineSeparator)|java/net/InetAddress\\.getLocalHost");
    private static final Pattern AMOUNT = Pattern.compile(
            "java/lang/Runtime\\.\\w+Memory|java/io/File\\.get\\w+Space|java/lang/ProcessHandle\\.pid");
    private static final Pattern GENERATOR = Pattern.compile(
            "java/(util/(Splittable)?Random|util/concurrent/ThreadLocalRandom|security/SecureRandom|util/random/RandomGenerator)");
    private static final Pattern DRAW = Pattern.compile("next(Int|Long|Float|Double|Boolean)\\(.*|nextGaussian\\(\\)D");
    private static final Pattern OF_START = Pattern.compile(".*(Controller|Service|Component|Configuration|/Bean|/PostConstruct);");
    private static final Pattern HASHED = Pattern.compile("java/util/[\\w/]*(Set|Map)\\b");
    private static final double FARTHEST_GAUSSIAN = 5;

    private final String owner;
    private final MethodNode method;
    private final InsnList code;
    private final boolean withClock;
    private int sites;

    private Readings(String owner, MethodNode method, boolean withClock) {
        this.owner = owner;
        this.method = method;
        this.code = method.instructions;
        this.withClock = withClock;
    }

    static void instrumentProjectClass(ClassNode type) {
        boolean makesIds = mayRememberTime(type)
                && type.methods.stream().anyMatch(method -> (method.access & ACC_SYNCHRONIZED) != 0 && method.desc.endsWith(")J"));
        instrument(type, !makesIds);
        for (MethodNode method : type.methods) {
            if (runsAtStart(type, method) && mentionsHashedCollection(method)) {
                method.instructions.insert(hook(ORDER, "initializing", "()V"));
            }
        }
    }

    /** An id generator or a cache would take the end of a replay for a clock that runs backwards. */
    static boolean mayRememberTime(ClassNode type) {
        return type.fields.stream().anyMatch(field ->
                field.desc.equals("J") ? (field.access & ACC_FINAL) == 0 : field.desc.endsWith("/AtomicLong;"));
    }

    private static boolean runsAtStart(ClassNode type, MethodNode method) {
        return method.name.equals("<clinit>") || method.name.equals("afterPropertiesSet")
                || isAnnotated(method.name.equals("<init>") ? type.visibleAnnotations : method.visibleAnnotations);
    }

    private static boolean isAnnotated(List<AnnotationNode> annotations) {
        return annotations != null && annotations.stream().anyMatch(annotation -> OF_START.matcher(annotation.desc).matches());
    }

    private static boolean mentionsHashedCollection(MethodNode method) {
        for (AbstractInsnNode node : method.instructions) {
            boolean isCall = node instanceof MethodInsnNode;
            if (isCall && HASHED.matcher(((MethodInsnNode) node).owner + ((MethodInsnNode) node).desc).find()
                    || node instanceof FieldInsnNode && HASHED.matcher(((FieldInsnNode) node).desc).find()) {
                return true;
            }
        }
        return false;
    }

    static void instrument(ClassNode type, boolean withClock) {
        if (type.superName != null && GENERATOR.matcher(type.superName).matches()) {
            return; // It is a generator itself, and its callers say what they want.
        }
        for (MethodNode method : type.methods) {
            Readings readings = new Readings(type.name, method, withClock);
            for (AbstractInsnNode node : method.instructions.toArray()) {
                if (node instanceof MethodInsnNode && ((MethodInsnNode) node).owner.startsWith("java/")) {
                    readings.simulateCall((MethodInsnNode) node);
                } else if (node instanceof InvokeDynamicInsnNode) {
                    readings.simulateReference((InvokeDynamicInsnNode) node);
                }
            }
        }
    }

    /** The class that has a static method of the same name and type to call in this one's place, or null. */
    private String standIn(String target) {
        if (withClock && OF_CLOCK.matcher(target).matches()) {
            return CLOCK;
        }
        if (OF_MACHINE.matcher(target).matches()) {
            return MACHINE;
        }
        return target.equals("java/lang/Math.random") || target.equals("java/lang/StrictMath.random") ? CHANCE : null;
    }

    private void simulateReference(InvokeDynamicInsnNode lambda) {
        if (lambda.bsm.getName().equals("metafactory")) {
            Handle target = (Handle) lambda.bsmArgs[1];
            String standIn = standIn(target.getOwner() + "." + target.getName());
            if (standIn != null) {
                lambda.bsmArgs[1] = new Handle(H_INVOKESTATIC, standIn, target.getName(), target.getDesc(), false);
            }
        }
    }

    private void simulateCall(MethodInsnNode call) {
        String target = call.owner + "." + call.name;
        String standIn = standIn(target);
        if (CHANCE.equals(standIn)) {
            code.insertBefore(call, site());
            code.set(call, hook(CHANCE, call.name, "(" + STRING + ")D"));
        } else if (standIn != null) {
            call.owner = standIn;
        } else if (target.equals("java/net/InetAddress.getCanonicalHostName")) {
            code.set(call, hook(MACHINE, call.name, "(Ljava/net/InetAddress;)" + STRING));
        } else if (target.equals("java/lang/Runtime.availableProcessors")) {
            code.insert(call, hook(MACHINE, "processors", "(I)I"));
        } else if (AMOUNT.matcher(target).matches()) {
            code.insert(call, hook(MACHINE, "amount", "(J)J"));
        } else if (target.equals("java/lang/Runtime.version")) {
            code.insert(call, new TypeInsnNode(CHECKCAST, "java/lang/Runtime$Version"));
            code.insert(call, hook(MACHINE, "version", "(" + OBJECT + ")" + OBJECT));
        } else if (target.equals("java/util/UUID.randomUUID")) {
            code.insert(call, hook(CHANCE, "noted", "()V"));
        } else if (GENERATOR.matcher(call.owner).matches()) {
            simulateGenerator(call);
        }
    }

    private void simulateGenerator(MethodInsnNode call) {
        if (DRAW.matcher(call.name + call.desc).matches()) {
            simulateDraw(call);
        } else if (call.name.matches("ints|longs|doubles|nextBytes")) {
            code.insert(call, hook(CHANCE, "noted", "()V"));
        } else if (call.name.equals("<init>") && call.desc.equals("(J)V") && !isClockReading(call.getPrevious())) {
            code.insert(call, hook(CHANCE, "seeded", "(" + OBJECT + ")V"));
            code.insert(call, new InsnNode(DUP));
        }
    }

    private static boolean isClockReading(AbstractInsnNode node) {
        return node instanceof MethodInsnNode && ((MethodInsnNode) node).name.matches("currentTimeMillis|nanoTime");
    }

    /** The real draw comes first, so that bad bounds still throw. Its generator and bounds then go to the hook. */
    private void simulateDraw(MethodInsnNode call) {
        Type type = Type.getReturnType(call.desc);
        int bounds = Type.getArgumentTypes(call.desc).length;
        InsnList before = new InsnList();
        for (int i = bounds - 1; i >= 0; i--) {
            before.add(spare(type, ISTORE, i));
        }
        before.add(new InsnNode(DUP));
        for (int i = 0; i < bounds; i++) {
            before.add(spare(type, ILOAD, i));
        }
        InsnList after = new InsnList();
        String value = type.getDescriptor();
        String parameters = OBJECT + value;
        if (type.getSort() != Type.BOOLEAN) {
            Object[] range = range(call.name, bounds > 0);
            after.add(bounds == 2 ? spare(type, ILOAD, 0) : new LdcInsnNode(range[0]));
            after.add(bounds > 0 ? spare(type, ILOAD, bounds - 1) : new LdcInsnNode(range[1]));
            parameters += value + value;
        }
        after.add(site());
        after.add(hook(CHANCE, "next", "(" + parameters + STRING + ")" + value));
        code.insertBefore(call, before);
        code.insert(call, after);
    }

    /** The origin and the bound of a draw, where the call does not give them. */
    private static Object[] range(String draw, boolean hasBound) {
        switch (draw) {
            case "nextInt":
                return new Object[] {hasBound ? 0 : Integer.MIN_VALUE + 1, Integer.MAX_VALUE};
            case "nextLong":
                return new Object[] {hasBound ? 0 : Long.MIN_VALUE + 1, Long.MAX_VALUE};
            case "nextFloat":
                return new Object[] {0f, 1f};
            case "nextGaussian":
                return new Object[] {-FARTHEST_GAUSSIAN, FARTHEST_GAUSSIAN};
            default:
                return new Object[] {0d, 1d};
        }
    }

    private LdcInsnNode site() {
        return new LdcInsnNode(owner + "." + method.name + ":" + sites++);
    }

    private VarInsnNode spare(Type type, int opcode, int index) {
        return new VarInsnNode(type.getOpcode(opcode), method.maxLocals + index * type.getSize());
    }

    static MethodInsnNode hook(String owner, String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, owner, name, descriptor, false);
    }
}
