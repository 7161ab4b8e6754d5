package autotest.worker;

import autotest.hooks.Bytecode;
import autotest.hooks.Influences;
import autotest.hooks.Guard;
import autotest.hooks.Trace;
import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Loads the project's classes, with probes. A new loader is a reload; the libraries stay warm in its parent. */
final class ProjectLoader extends URLClassLoader {
    final Map<String, Set<Influences.Kind>> readByInitializers = new ConcurrentHashMap<>();
    private final Map<String, Path> files = new TreeMap<>();
    private final Map<String, Path> folders = new TreeMap<>();
    private final Map<String, Optional<URL>> resources = new ConcurrentHashMap<>();
    private final Bytecode bytecode;
    private final boolean probesByMethod;

    ProjectLoader(List<String> classPath, List<String> traced, Bytecode bytecode, boolean probesByMethod) throws IOException {
        super(urls(classPath), ClassLoader.getSystemClassLoader());
        this.bytecode = bytecode;
        this.probesByMethod = probesByMethod;
        for (String name : traced) {
            Path folder = Paths.get(name);
            if (Files.isDirectory(folder)) {
                try (Stream<Path> tree = Files.walk(folder)) {
                    tree.filter(file -> file.toString().endsWith(".class")).forEach(file -> add(folder, file));
                }
            }
        }
        Guard.watch(bytecode.projectCode(files));
    }

    /** Loads the same files anew. */
    ProjectLoader(ProjectLoader original) {
        super(original.getURLs(), original.getParent());
        bytecode = original.bytecode;
        probesByMethod = original.probesByMethod;
        files.putAll(original.files);
        folders.putAll(original.folders);
    }

    private void add(Path folder, Path file) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '.').replaceFirst("\\.class$", "");
        files.putIfAbsent(name, file);
        folders.putIfAbsent(name, folder);
    }

    static URL[] urls(List<String> paths) throws MalformedURLException {
        URL[] urls = new URL[paths.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(paths.get(i)).toURI().toURL();
        }
        return urls;
    }

    boolean owns(String className) {
        return files.containsKey(className);
    }

    Set<String> classNames() {
        return files.keySet();
    }

    /** Null if nothing has needed the class yet. */
    Class<?> loaded(String className) {
        return findLoadedClass(className);
    }

    byte[] bytesOf(String className) throws IOException {
        return Files.readAllBytes(files.get(className));
    }

    List<Object> headers() throws IOException {
        List<Object> headers = new ArrayList<>();
        for (String name : files.keySet()) {
            Map<String, Object> header = bytecode.header(bytesOf(name));
            header.put("folder", folders.get(name));
            headers.add(header);
        }
        return headers;
    }

    /** The probes that the last case or test run hit, in hexadecimal by class; probe 0 is the lowest bit. */
    Map<String, Object> hitProbes() {
        Map<String, Object> hit = new TreeMap<>();
        Trace.PROBES.forEach((name, probes) -> {
            char[] digits = null;
            for (int i = 0; i < probes.length; i++) {
                if (probes[i]) {
                    digits = digits == null ? new char[(probes.length + 3) / 4] : digits;
                    digits[digits.length - 1 - i / 4] |= (char) (1 << i % 4);
                }
            }
            if (digits != null) {
                for (int i = 0; i < digits.length; i++) {
                    digits[i] = Character.forDigit(digits[i], 16);
                }
                hit.put(name, new String(digits));
            }
        });
        return hit;
    }

    Map<String, Object> coveredLines(boolean withMissedBranch) throws IOException {
        Map<String, Object> lines = new TreeMap<>();
        for (String name : hitProbes().keySet()) {
            lines.put(name, bytecode.coveredLines(bytesOf(name), name, Trace.PROBES.get(name), withMissedBranch));
        }
        return lines;
    }

    /** Takes one class's probes as {@link #hitProbes} spells them. */
    List<Integer> unfinishedLines(String name, String digits) throws IOException {
        BigInteger hits = new BigInteger(digits, 16);
        boolean[] probes = new boolean[digits.length() * 4];
        for (int i = 0; i < probes.length; i++) {
            probes[i] = hits.testBit(i);
        }
        return bytecode.unfinishedLines(bytesOf(name), name, probes);
    }

    /** A page looks for each of its links in every jar. Only classes are added to the folders later. */
    @Override
    public URL getResource(String name) {
        if (name.endsWith(".class")) {
            return super.getResource(name);
        }
        Optional<URL> found = resources.get(name);
        if (found == null) {
            found = Optional.ofNullable(super.getResource(name));
            resources.put(name, found);
        }
        return found.orElse(null);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!owns(name)) {
            return super.findClass(name);
        }
        try {
            byte[] code = instrumented(name, bytesOf(name));
            CodeSource source = new CodeSource(folders.get(name).toUri().toURL(), (Certificate[]) null);
            definePackageOf(name);
            return defineClass(name, code, 0, code.length, source);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** On JDK 8, a class would have no package otherwise. */
    @SuppressWarnings("deprecation")
    private void definePackageOf(String className) {
        String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        if (!name.isEmpty() && getPackage(name) == null) {
            definePackage(name, null, null, null, null, null, null, null);
        }
    }

    byte[] instrumented(String name, byte[] original) {
        try {
            return probesByMethod ? bytecode.instrumentByMethod(original) : bytecode.instrument(original, name);
        } catch (IOException | RuntimeException tooLargeForProbes) {
            return original;
        }
    }
}
