package autotest.tools;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Moves the log files of a test run into its temporary folder. Boot would not start if they could not be opened. */
public final class LogRedirector implements ClassFileTransformer {
    /** For each class, the method whose leading strings are the names or patterns of log files. */
    private static final Map<String, String> METHODS = new HashMap<>();

    static {
        METHODS.put("ch/qos/logback/core/FileAppender", "setFile");
        METHODS.put("ch/qos/logback/core/rolling/RollingPolicyBase", "setFileNamePattern");
        METHODS.put("org/apache/log4j/FileAppender", "setFile");
        String appenders = "org/apache/logging/log4j/core/appender/";
        METHODS.put(appenders + "FileManager", "getFileManager");
        METHODS.put(appenders + "RandomAccessFileManager", "getFileManager");
        METHODS.put(appenders + "MemoryMappedFileManager", "getFileManager");
        METHODS.put(appenders + "rolling/RollingFileManager", "getFileManager");
        METHODS.put(appenders + "rolling/RollingRandomAccessFileManager", "getRollingRandomAccessFileManager");
    }

    private LogRedirector() {}

    public static void install(Instrumentation instrumentation) {
        instrumentation.addTransformer(new LogRedirector());
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        String wanted = METHODS.get(name);
        if (wanted == null) {
            return null;
        }
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String descriptor, String generic, String[] thrown) {
                MethodVisitor code = super.visitMethod(access, method, descriptor, generic, thrown);
                return !method.equals(wanted) ? code : new MethodVisitor(Opcodes.ASM9, code) {
                    @Override
                    public void visitCode() {
                        super.visitCode();
                        redirect(code, (access & Opcodes.ACC_STATIC) == 0 ? 1 : 0, Type.getArgumentTypes(descriptor));
                    }
                };
            }
        }, 0);
        return writer.toByteArray();
    }

    private static void redirect(MethodVisitor code, int firstLocal, Type[] parameters) {
        for (int i = 0; i < parameters.length && parameters[i].equals(Type.getType(String.class)); i++) {
            code.visitVarInsn(Opcodes.ALOAD, firstLocal + i);
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "autotest/hooks/TestRunAgent", "logFile",
                    "(Ljava/lang/String;)Ljava/lang/String;", false);
            code.visitVarInsn(Opcodes.ASTORE, firstLocal + i);
        }
    }
}
