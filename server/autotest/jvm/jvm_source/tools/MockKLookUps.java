package autotest.tools;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Lets MockK find the project's classes. It loads the result type of a generic method by name, from its own class
 * loader, and in the worker that one has only the libraries.
 */
final class MockKLookUps implements ClassFileTransformer {
    private static final String BY_NAME = "(Ljava/lang/String;)Ljava/lang/Class;";

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!"io/mockk/impl/recording/JvmAutoHinter".equals(name)) {
            return null;
        }
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String descriptor, String generic, String[] thrown) {
                return withContextLoader(super.visitMethod(access, method, descriptor, generic, thrown));
            }
        }, 0);
        return writer.toByteArray();
    }

    private static MethodVisitor withContextLoader(MethodVisitor code) {
        return new MethodVisitor(Opcodes.ASM9, code) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
                if (!name.equals("forName") || !descriptor.equals(BY_NAME)) {
                    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
                    return;
                }
                code.visitInsn(Opcodes.ICONST_1);
                code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", false);
                code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/lang/Thread", "getContextClassLoader", "()Ljava/lang/ClassLoader;", false);
                code.visitMethodInsn(opcode, owner, name, "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;", false);
            }
        };
    }
}
