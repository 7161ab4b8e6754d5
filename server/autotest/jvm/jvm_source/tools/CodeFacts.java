package autotest.tools;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** What a class file's code mentions, in order: calls, constants, casts and fields. */
final class CodeFacts implements Opcodes {
    /** A switch on strings has their hash codes as its keys, and those are no numbers worth trying. */
    private static final int LARGEST_SWITCH_KEY = 9_999;

    private final List<Object> instructions = new ArrayList<>();
    private int line;
    private int decisions;

    private CodeFacts() {}

    static Map<String, Object> header(ClassNode type) {
        List<String> supertypes = new ArrayList<>();
        if (type.superName != null) {
            supertypes.add(dotted(type.superName));
        }
        type.interfaces.forEach(name -> supertypes.add(dotted(name)));
        List<String> annotations = new ArrayList<>();
        if (type.visibleAnnotations != null) {
            for (AnnotationNode annotation : type.visibleAnnotations) {
                annotations.add(Type.getType(annotation.desc).getClassName());
            }
        }
        Map<String, Object> header = new LinkedHashMap<>();
        header.put("name", dotted(type.name));
        header.put("modifiers", type.access);
        header.put("supertypes", supertypes);
        header.put("annotations", annotations);
        header.put("source", type.sourceFile);
        return header;
    }

    static List<Object> methods(ClassNode type) {
        List<Object> methods = new ArrayList<>();
        for (MethodNode method : type.methods) {
            CodeFacts facts = new CodeFacts();
            method.instructions.forEach(facts::read);
            for (TryCatchBlockNode block : method.tryCatchBlocks) {
                if (block.type != null) {
                    facts.add("catch", dotted(block.type), "", "");
                    facts.decisions++;
                }
            }
            methods.add(Arrays.asList(method.name, method.desc, method.access, parameterNames(method), facts.instructions, facts.decisions));
        }
        return methods;
    }

    private static List<String> parameterNames(MethodNode method) {
        List<String> names = new ArrayList<>();
        int index = (method.access & ACC_STATIC) == 0 ? 1 : 0;
        for (Type parameter : Type.getArgumentTypes(method.desc)) {
            String name = "";
            if (method.localVariables != null) {
                for (LocalVariableNode variable : method.localVariables) {
                    if (variable.index == index && name.isEmpty()) {
                        name = variable.name;
                    }
                }
            }
            names.add(name);
            index += parameter.getSize();
        }
        return names;
    }

    private void read(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        if (node instanceof LineNumberNode) {
            line = ((LineNumberNode) node).line;
            add("line", "", "", "");
        } else if (node instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) node;
            add(opcode == INVOKESTATIC ? "static" : "call", dotted(call.owner), call.name, call.desc);
        } else if (node instanceof InvokeDynamicInsnNode) {
            for (Object argument : ((InvokeDynamicInsnNode) node).bsmArgs) {
                if (argument instanceof Handle) {
                    Handle target = (Handle) argument;
                    add(target.getTag() == H_INVOKESTATIC ? "static" : "call", dotted(target.getOwner()), target.getName(), target.getDesc());
                }
            }
        } else if (node instanceof FieldInsnNode) {
            FieldInsnNode field = (FieldInsnNode) node;
            add(fieldAccess(opcode), dotted(field.owner), field.name, field.desc);
        } else if (node instanceof TypeInsnNode && opcode != ANEWARRAY) {
            add(opcode == NEW ? "new" : "cast", Type.getObjectType(((TypeInsnNode) node).desc).getClassName(), "", "");
        } else if (node instanceof LdcInsnNode) {
            constant(((LdcInsnNode) node).cst);
        } else if (opcode == BIPUSH || opcode == SIPUSH) {
            constant(((IntInsnNode) node).operand);
        } else if (opcode >= ICONST_2 && opcode <= ICONST_5) {
            constant(opcode - ICONST_0);
        } else if (node instanceof JumpInsnNode && opcode != GOTO) {
            decisions++;
        } else if (node instanceof LookupSwitchInsnNode) {
            decisions += ((LookupSwitchInsnNode) node).labels.size();
            ((LookupSwitchInsnNode) node).keys.stream().filter(key -> Math.abs(key) <= LARGEST_SWITCH_KEY).forEach(this::constant);
        } else if (node instanceof TableSwitchInsnNode) {
            decisions += ((TableSwitchInsnNode) node).labels.size();
            for (int key = ((TableSwitchInsnNode) node).min; key <= ((TableSwitchInsnNode) node).max; key++) {
                constant(key);
            }
        }
    }

    private static String fieldAccess(int opcode) {
        switch (opcode) {
            case GETFIELD:
                return "get";
            case PUTFIELD:
                return "put";
            case GETSTATIC:
                return "getstatic";
            default:
                return "putstatic";
        }
    }

    private void constant(Object value) {
        if (value instanceof Type) {
            add("class", ((Type) value).getClassName(), "", "");
        } else if (value instanceof String || value instanceof Number) {
            add(value instanceof String ? "text" : "number", "", value.toString(), "");
        }
    }

    /** The kinds are "line" and the values of {@code InstructionKind} in {@code jvm/classes.py}. */
    private void add(String kind, String owner, String name, String descriptor) {
        instructions.add(Arrays.asList(kind, owner, name, descriptor, line));
    }

    private static String dotted(String internalName) {
        return internalName.replace('/', '.');
    }
}
