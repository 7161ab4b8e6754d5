package autotest.tools;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes one method report its comparisons, its loops, its sleeps and what it catches. */
final class Tracer implements Opcodes {
    static final String TRACE = "autotest/hooks/Trace";
    private static final String STRING = "Ljava/lang/String;";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final Pattern COMPARING = Pattern.compile("equals\\w*|contentEquals|(starts|ends)With\\w*|contains\\w*"
            + "|compareTo\\w*|isBefore|isAfter|isEqual|before|after|matches|matcher|indexOf|lastIndexOf|split"
            + "|intersect\\w*|retainAll|disjoint");
    private static final Pattern BOILERPLATE = Pattern.compile("equals|hashCode|toString|canEqual|<clinit>");
    private static final String THROWABLE = "Ljava/lang/Throwable;";
    private static final Pattern CATCH_ALL = Pattern.compile("java/lang/(Runtime)?Exception");
    private static final Pattern BEAN = Pattern.compile(".*(Controller|Service|Component|Advice|Configuration);");

    private final String owner;
    private final InsnList code;
    private final int firstFreeVariable;
    private int line;
    private int sites;

    private Tracer(ClassNode type, MethodNode method) {
        this.owner = type.name.replace('/', '.');
        this.code = method.instructions;
        this.firstFreeVariable = method.maxLocals;
    }

    static void instrument(ClassNode type, boolean keepsAllProbes) {
        boolean isBean = type.visibleAnnotations != null
                && type.visibleAnnotations.stream().anyMatch(annotation -> BEAN.matcher(annotation.desc).matches());
        for (MethodNode method : type.methods) {
            if (method.instructions.size() == 0 || method.name.startsWith("$jacoco")) {
                continue;
            }
            Tracer tracer = new Tracer(type, method);
            boolean isBoilerplate = BOILERPLATE.matcher(method.name).matches();
            // A test that only runs one more accessor or constructor adds nothing.
            if (!keepsAllProbes && (isBoilerplate || fillsInKotlinDefaults(method) || (!isBean && !tracer.decides()))) {
                tracer.removeProbes(firstVariableAfterParameters(method));
            }
            if (!isBoilerplate) {
                tracer.trace();
                tracer.traceCatches(method);
            }
            method.instructions.insert(list(new LdcInsnNode(tracer.owner + "." + method.name), hook("enter", STRING, "V")));
        }
    }

    /** Its branches are the compiler's: one for each argument that may be left out. */
    private static boolean fillsInKotlinDefaults(MethodNode method) {
        return (method.access & ACC_SYNTHETIC) != 0
                && (method.name.endsWith("$default") || method.desc.endsWith("Lkotlin/jvm/internal/DefaultConstructorMarker;)V"));
    }

    private static int firstVariableAfterParameters(MethodNode method) {
        int sizeWithThis = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
        return (method.access & ACC_STATIC) == 0 ? sizeWithThis : sizeWithThis - 1;
    }

    private boolean decides() {
        for (AbstractInsnNode node : code) {
            if (node instanceof JumpInsnNode || node.getOpcode() == ATHROW || node.getOpcode() == TABLESWITCH
                    || node.getOpcode() == LOOKUPSWITCH) {
                return true;
            }
        }
        return false;
    }

    /** A probe is four instructions: the array, which JaCoCo keeps right after the parameters, an index, 1, a store. */
    private void removeProbes(int arrayVariable) {
        for (AbstractInsnNode node : code.toArray()) {
            if (node.getOpcode() == ALOAD && ((VarInsnNode) node).var == arrayVariable) {
                AbstractInsnNode store = node.getNext().getNext().getNext();
                code.insertBefore(store, list(new InsnNode(POP2), new InsnNode(POP)));
                code.remove(store);
            }
        }
    }

    private void trace() {
        Set<LabelNode> passed = new HashSet<>();
        for (AbstractInsnNode node : code.toArray()) {
            if (node instanceof LineNumberNode) {
                line = ((LineNumberNode) node).line;
            } else if (node instanceof LabelNode) {
                passed.add((LabelNode) node);
            } else if (node instanceof MethodInsnNode) {
                traceCall((MethodInsnNode) node);
                replaceSleep((MethodInsnNode) node);
            } else if (node instanceof JumpInsnNode) {
                traceJump(node);
                // A jump backwards is one round of a loop.
                if (passed.contains(((JumpInsnNode) node).label)) {
                    code.insertBefore(node, hook("loop", "", "V"));
                }
            } else {
                traceWideComparison(node);
            }
        }
    }

    /** Throwable does not count as a catch-all: the compiler also catches it for a try with resources. */
    private void traceCatches(MethodNode method) {
        Map<LabelNode, Boolean> handlers = new LinkedHashMap<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            if (block.type != null) {
                handlers.merge(block.handler, CATCH_ALL.matcher(block.type).matches(), Boolean::logicalOr);
            }
        }
        handlers.forEach((handler, catchesAll) -> {
            AbstractInsnNode first = handler;
            while (first.getOpcode() < 0) { // past labels, line numbers and the frame
                first = first.getNext();
            }
            code.insertBefore(first, catchesAll
                    ? list(new InsnNode(DUP), new LdcInsnNode(owner), hook("caughtByCatchAll", THROWABLE + STRING, "V"))
                    : list(new InsnNode(DUP), hook("caught", THROWABLE, "V")));
        });
    }

    private void traceJump(AbstractInsnNode jump) {
        int opcode = jump.getOpcode();
        boolean isEquality = opcode == IFEQ || opcode == IFNE || opcode == IF_ICMPEQ || opcode == IF_ICMPNE;
        InsnList operands;
        if (opcode >= IF_ICMPEQ && opcode <= IF_ICMPLE) {
            operands = list(new InsnNode(DUP2));
        } else if (opcode >= IFLT && opcode <= IFLE) {
            operands = list(new InsnNode(DUP), new InsnNode(ICONST_0));
        } else {
            return;
        }
        operands.add(list(site(), new LdcInsnNode(isEquality ? "equals" : "order"), hook("ints", "II" + STRING + STRING, "V")));
        code.insertBefore(jump, operands);
    }

    private void traceWideComparison(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        if (opcode == LCMP) {
            code.insertBefore(node, list(site(), hook("longs", "JJ" + STRING, "I")));
        } else if (opcode >= FCMPL && opcode <= DCMPG) {
            InsnNode whenUnordered = new InsnNode(opcode == FCMPL || opcode == DCMPL ? ICONST_M1 : ICONST_1);
            MethodInsnNode hook = opcode >= DCMPL ? hook("doubles", "DDI" + STRING, "I") : hook("floats", "FFI" + STRING, "I");
            code.insertBefore(node, list(whenUnordered, site(), hook));
        } else {
            return;
        }
        code.remove(node);
    }

    private void traceCall(MethodInsnNode call) {
        Type[] parameters = Type.getArgumentTypes(call.desc);
        // Kotlin's == is a call of areEqual.
        String name = call.owner.equals("kotlin/jvm/internal/Intrinsics") && call.name.equals("areEqual") ? "equals" : call.name;
        int compared = call.getOpcode() == INVOKESTATIC ? 2 : 1;
        // Kotlin's functions on texts take further arguments, such as ignoreCase.
        boolean takesOptions = call.owner.equals("kotlin/text/StringsKt") && parameters.length > compared;
        name = takesOptions ? name.replace("$default", "") : name;
        if (!COMPARING.matcher(name).matches() || (parameters.length != compared && !takesOptions)) {
            return;
        }
        for (int i = 0; i < compared; i++) {
            if (parameters[i].getSort() < Type.ARRAY) {
                return;
            }
        }
        InsnList report = list(new InsnNode(DUP2), site(), new LdcInsnNode(name), hook("objects", OBJECT + OBJECT + STRING + STRING, "V"));
        for (int i = compared; i < parameters.length; i++) { // these wait in variables meanwhile
            report.insert(new VarInsnNode(parameters[i].getOpcode(ISTORE), firstFreeVariable + 2 * i));
            report.add(new VarInsnNode(parameters[i].getOpcode(ILOAD), firstFreeVariable + 2 * i));
        }
        code.insertBefore(call, report);
    }

    private void replaceSleep(MethodInsnNode call) {
        if (call.name.equals("sleep") && call.owner.matches("java/lang/Thread|java/util/concurrent/TimeUnit")) {
            String descriptor = call.getOpcode() == INVOKESTATIC ? call.desc : "(L" + call.owner + ";J)V";
            code.set(call, new MethodInsnNode(INVOKESTATIC, "autotest/hooks/VirtualTime", "sleep", descriptor, false));
        }
    }

    private LdcInsnNode site() {
        return new LdcInsnNode(owner + ":" + line + ":" + sites++);
    }

    private static MethodInsnNode hook(String name, String parameters, String result) {
        return new MethodInsnNode(INVOKESTATIC, TRACE, name, "(" + parameters + ")" + result, false);
    }

    private static InsnList list(AbstractInsnNode... nodes) {
        InsnList list = new InsnList();
        for (AbstractInsnNode node : nodes) {
            list.add(node);
        }
        return list;
    }
}
