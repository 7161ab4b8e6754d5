package autotest.tools;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes the JDK's own I/O methods ask the guard first. */
final class GuardInstaller implements ClassFileTransformer {
    private static final String GUARD = "autotest/hooks/Guard";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String PATH = "\\(Ljava/nio/file/Path;";

    /** Some methods of one JDK class, and the check that goes before their code. */
    private static final class Hook {
        final String className;
        /** A pattern of the method's name followed by its descriptor. */
        final String methods;
        /** A method of the guard, or the kind of a stop that needs no checking. */
        final String check;
        /** The local variable that holds the file, address or command. */
        final int target;

        Hook(String className, String methods, String check, int target) {
            this.className = className;
            this.methods = methods;
            this.check = check;
            this.target = target;
        }
    }

    private static final Hook[] HOOKS = {
        new Hook("java/net/Socket", "connect\\(Ljava/net/SocketAddress;I.*", "network", 1),
        new Hook("sun/nio/ch/Net", "connect\\(Ljava/net/ProtocolFamily;.*", "network", 2),
        new Hook("sun/nio/ch/Net", "connect\\(Ljava/io/FileDescriptor;.*", "network", 1),
        new Hook("sun/nio/ch/UnixDomainSockets", "connect\\(.*", "network", 1),
        new Hook("java/net/DatagramSocket", "send\\(.*", "network", 1),
        new Hook("sun/nio/ch/DatagramChannelImpl", "send\\(Ljava/nio/ByteBuffer;.*", "network", 2),
        new Hook("sun/nio/ch/DatagramChannelImpl", "connect\\(.*", "network", 1),
        new Hook("java/net/InetAddress", "getAllByName\\(Ljava/lang/String;\\).*", "lookUp", 0),
        new Hook("java/lang/ProcessImpl", "start\\(.*", "process", 0),
        new Hook("java/lang/Runtime", "(exit|halt)\\(I\\)V", "exit", 0),
        new Hook("java/io/FileOutputStream", "open\\(Ljava/lang/String;.*", "write", 1),
        new Hook("java/io/RandomAccessFile", "open\\(Ljava/lang/String;I.*", "openRandomAccess", 1),
        new Hook("java/io/File", "(delete|deleteOnExit|createNewFile|renameTo|set[A-Z]\\w+)\\(.*", "write", 0),
        new Hook("java/io/File", "renameTo\\(.*", "write", 1),
        new Hook("java/io/File", "mkdir\\(.*", "makeFolder", 0),
        new Hook("java/nio/file/Files", "(delete|deleteIfExists|move|create(Symbolic)?Link|set[A-Z]\\w+|newOutputStream)" + PATH + ".*", "write", 0),
        new Hook("java/nio/file/Files", "(copy|move)" + PATH + "Ljava/nio/file/Path;.*", "write", 1),
        new Hook("java/nio/file/Files", "createDirectory" + PATH + ".*", "makeFolder", 0),
        new Hook("java/nio/file/Files", "newByteChannel" + PATH + "Ljava/util/Set;.*", "open", 0),
        new Hook("java/nio/file/spi/FileSystemProvider", "newOutputStream" + PATH + ".*", "write", 1),
        new Hook("java/nio/channels/FileChannel", "open" + PATH + "Ljava/util/Set;.*", "open", 0),
        new Hook("java/nio/channels/AsynchronousFileChannel", "open" + PATH + "Ljava/util/Set;.*", "open", 0),
    };

    private final Map<String, List<Hook>> hooksByClass = new HashMap<>();
    private final Set<String> guarded = ConcurrentHashMap.newKeySet();

    static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        GuardInstaller installer = new GuardInstaller();
        List<Class<?>> classes = new ArrayList<>();
        for (Hook hook : HOOKS) {
            try {
                classes.add(Class.forName(hook.className.replace('/', '.'), false, null));
                installer.hooksByClass.computeIfAbsent(hook.className, name -> new ArrayList<>()).add(hook);
            } catch (ClassNotFoundException absentFromThisJdk) {
                continue;
            }
        }
        instrumentation.addTransformer(installer, true);
        instrumentation.retransformClasses(classes.stream().distinct().toArray(Class<?>[]::new));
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
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String descriptor, String generic, String[] thrown) {
                MethodVisitor code = super.visitMethod(access, method, descriptor, generic, thrown);
                String signature = method + descriptor;
                if (hooks.stream().noneMatch(hook -> signature.matches(hook.methods))) {
                    return code;
                }
                return new MethodVisitor(Opcodes.ASM9, code) {
                    @Override
                    public void visitCode() {
                        super.visitCode();
                        hooks.stream().filter(hook -> signature.matches(hook.methods))
                                .forEach(hook -> callGuard(code, hook.check, hook.target));
                        guarded.add(name);
                    }
                };
            }
        }, 0);
        return writer.toByteArray();
    }

    private static void callGuard(MethodVisitor code, String check, int target) {
        boolean isAlwaysStopped = check.matches("network|process|exit");
        if (isAlwaysStopped) {
            code.visitLdcInsn(check);
        }
        if (check.equals("exit")) {
            code.visitLdcInsn("exit or halt");
        } else {
            code.visitVarInsn(Opcodes.ALOAD, target);
        }
        String parameters = isAlwaysStopped ? "Ljava/lang/String;" + OBJECT : OBJECT;
        if (check.equals("open")) {
            code.visitVarInsn(Opcodes.ALOAD, target + 1);
            parameters += OBJECT;
        } else if (check.equals("openRandomAccess")) {
            code.visitVarInsn(Opcodes.ILOAD, target + 1);
            parameters += "I";
        }
        code.visitMethodInsn(Opcodes.INVOKESTATIC, GUARD, isAlwaysStopped ? "stop" : check, "(" + parameters + ")V", false);
    }
}
