package autotest.tools;

import autotest.hooks.ProjectCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the project's methods that can write or delete a file. Overloads count as one method, {@code owner.name}. */
final class FileChangers implements ProjectCode {
    /** Calls out of the project, as owner, name and descriptor. Libraries name these as the JDK does. */
    private static final Pattern CHANGES_A_FILE = Pattern.compile(String.join("|",
            "java/io/File(OutputStream|Writer)\\.<init>.*",
            "java/io/Print(Stream|Writer)\\.<init>\\(L(java/io/File|java/lang/String);.*",
            "java/nio/file/Files\\.new(OutputStream|BufferedWriter).*",
            ".*\\.transferTo\\(Ljava/(io/File|nio/file/Path);.*",
            ".*/\\w*(File|Path)\\w*\\.(del|forceDel|clean|remove|purge|move|rename|write|append|copy)"
                    + "(?!To(String|Byte)|.*\\(.*(OutputStream|Writer);.*\\))(?=.*Ljava/(io/File|nio/file/Path|lang/String);).*",
            "java/io/File\\.delete.*"));
    /** These have such names too, but work on what is already open, or on text. */
    private static final Pattern LOOKS_ALIKE = Pattern.compile("java/io/File(OutputStream|Writer)\\.(write|append).*|.*/Filename\\w*\\..*");

    private final Map<String, Path> files;
    private final Map<String, List<String>> callers = new HashMap<>();
    private Set<String> changers;

    FileChangers(Map<String, Path> files) {
        this.files = files;
    }

    @Override
    public boolean owns(String className) {
        return files.containsKey(className);
    }

    /** Reads the classes on first use: most projects never look for a file that is absent. */
    @Override
    public synchronized boolean canChangeFiles(String className, String method) {
        if (changers == null) {
            changers = withCallers(readClasses());
        }
        return changers.contains(className.replace('.', '/') + "." + method);
    }

    /** Notes who calls whom, and returns the methods that change a file themselves. */
    private Set<String> readClasses() {
        Map<String, ClassNode> types = new HashMap<>();
        for (Path file : files.values()) {
            ClassNode type = new ClassNode();
            try {
                new ClassReader(Files.readAllBytes(file)).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            types.put(type.name, type);
        }
        Set<String> direct = new HashSet<>();
        for (ClassNode type : types.values()) {
            for (MethodNode method : type.methods) {
                String self = type.name + "." + method.name;
                for (Handle call : callsOf(method)) {
                    String callee = call.getOwner() + "." + call.getName();
                    if (types.containsKey(call.getOwner())) {
                        link(self, callee);
                    } else if (CHANGES_A_FILE.matcher(callee + call.getDesc()).matches() && !LOOKS_ALIKE.matcher(callee).matches()) {
                        direct.add(self);
                    }
                }
                if (type.outerMethod != null) { // a library calls the methods of an anonymous class, such as a file visitor
                    link(type.outerClass + "." + type.outerMethod, self);
                }
            }
            linkSupertypes(type, type, types);
        }
        return direct;
    }

    /** A call of a supertype's method may run the type's own, and a call of the type's may run an inherited one. */
    private void linkSupertypes(ClassNode type, ClassNode below, Map<String, ClassNode> types) {
        List<String> parents = new ArrayList<>(below.interfaces);
        parents.add(below.superName);
        for (String name : parents) {
            ClassNode parent = types.get(name);
            if (parent != null) {
                for (MethodNode method : parent.methods) {
                    boolean isOverridden = type.methods.stream().anyMatch(own -> own.name.equals(method.name));
                    if (!isOverridden) {
                        link(type.name + "." + method.name, name + "." + method.name);
                    } else if (!method.name.startsWith("<")) {
                        link(name + "." + method.name, type.name + "." + method.name);
                    }
                }
                linkSupertypes(type, parent, types);
            }
        }
    }

    /** Includes lambdas and method references. */
    private static List<Handle> callsOf(MethodNode method) {
        List<Handle> calls = new ArrayList<>();
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof MethodInsnNode) {
                MethodInsnNode call = (MethodInsnNode) instruction;
                calls.add(new Handle(0, call.owner, call.name, call.desc, call.itf));
            } else if (instruction instanceof InvokeDynamicInsnNode) {
                for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
                    if (argument instanceof Handle) {
                        calls.add((Handle) argument);
                    }
                }
            }
        }
        return calls;
    }

    private void link(String caller, String callee) {
        callers.computeIfAbsent(callee, key -> new ArrayList<>()).add(caller);
    }

    private Set<String> withCallers(Set<String> methods) {
        Deque<String> pending = new ArrayDeque<>(methods);
        while (!pending.isEmpty()) {
            for (String caller : callers.getOrDefault(pending.pop(), Collections.emptyList())) {
                if (methods.add(caller)) {
                    pending.add(caller);
                }
            }
        }
        return methods;
    }
}
