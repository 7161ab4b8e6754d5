package autotest.hooks;

import java.io.File;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/**
 * Decides which files the code may change. The public methods are called by the JDK's classes.
 *
 * <p>The worker's temporary folder is its own, but a written test will run with the user's. So a fixed name there counts
 * as a file of the user's. Paths are compared in canonical form, with a separator at the end.
 */
public final class FileGuard {
    /** The JDK writes there by itself, the first time that anything draws text. */
    private static final String FONT_CACHE = new File(System.getProperty("user.home"), ".java/fonts") + File.separator;
    /** As in {@code spring/file_folders.py}. */
    private static final String TESTS_FOLDER = "generated-test-files" + File.separator;
    /** A UUID, a random number or the time in milliseconds. */
    private static final Pattern UNIQUE_NAME = Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){4}|\\d{13}");
    /** These keep working files of their own under fixed names in the temporary folder. */
    private static final String[] MACHINERY = {
        "org.springframework.boot.", "org.apache.catalina.startup.", "org.mockito.", "net.bytebuddy.",
    };
    private static final String[] CLASS_LOADING = {
        "java.lang.ClassLoader", "java.net.URLClassLoader", "jdk.internal.loader.", "sun.misc.URLClassPath",
    };
    /** A library's class that the project calls in order to work with files, unlike one that looks for its own settings. */
    private static final Pattern FILE_API = Pattern.compile("java\\.(io|nio)\\..*|.*\\.\\w*(File|Path|Resource)[\\w$]*");

    private static final List<String> WRITABLE = new CopyOnWriteArrayList<>();
    private static final Set<String> FRESH = ConcurrentHashMap.newKeySet();
    private static final Map<Object, Path> STREAM_FOLDERS = Collections.synchronizedMap(new WeakHashMap<>());
    private static final ThreadLocal<Boolean> IS_JUDGING = new ThreadLocal<>();
    private static volatile String temporary;

    private FileGuard() {}

    static void allow(File folder) throws IOException {
        WRITABLE.add(folder.getCanonicalPath() + File.separator);
    }

    static void protectTemporaryFolder() {
        temporary = canonical(System.getProperty("java.io.tmpdir"));
    }

    static boolean mayChange(Object target) {
        return isWritable(canonical(target));
    }

    public static void write(Object target) {
        if (!Guard.isArmed()) {
            return;
        }
        String path = canonical(target);
        if (isWritable(path) || FONT_CACHE.startsWith(path) && !exists(path)) {
            return;
        }
        if (!isTemporary(path) || !Callers.startsWithAny(Callers.nearest(Callers.stack()), MACHINERY)) {
            stop(target, path);
        }
    }

    /** A library may make a folder for its temporary files. What it then puts there is judged by itself. */
    public static void makeFolder(Object target) {
        String path = canonical(target);
        if (!exists(path) && (!isTemporary(path) || Callers.isProject(Callers.nearest(Callers.stack())))) {
            write(target);
        }
    }

    /** A canonical path does not always show where a new link leads: older JDKs cache it, and the target may be absent. */
    public static void link(Object link, Object target) {
        write(((Path) link).resolveSibling((Path) target));
    }

    public static void open(Object target, Object options) {
        if (isForWriting(options)) {
            write(target);
        }
    }

    public static void openRandomAccess(Object target, int mode) {
        if ((mode & 2) != 0) { // RandomAccessFile.O_RDWR
            write(target);
        }
    }

    public static void openZip(Object target, int mode) {
        if ((mode & ZipFile.OPEN_DELETE) != 0) {
            write(target);
        }
    }

    /** The JDK has made up a name for a temporary file or folder, and is about to create it. */
    public static void createUnique(Object target) {
        String path = canonical(target);
        if (isTemporary(path)) {
            FRESH.add(path);
        }
        write(target);
    }

    // A secure directory stream names files relative to its own folder.

    public static void streamOpened(Object stream, Object folder) {
        STREAM_FOLDERS.put(stream, (Path) folder);
    }

    public static void writeIn(Object stream, Object name) {
        Path folder = STREAM_FOLDERS.get(stream);
        if (folder != null) {
            write(name == null ? folder : folder.resolve((Path) name));
        }
    }

    public static void openIn(Object stream, Object name, Object options) {
        if (isForWriting(options)) {
            writeIn(stream, name);
        }
    }

    /** A file that is absent here may exist on the user's machine, where the code would go on to change it. */
    public static void look(Object target) {
        judgeLook(target, false);
    }

    /** So may the entries of a folder. */
    public static void list(Object folder) {
        judgeLook(folder, true);
    }

    private static void judgeLook(Object target, boolean isListing) {
        if (Guard.project == null || IS_JUDGING.get() != null || target == null || target.toString().endsWith(".class")) {
            return;
        }
        IS_JUDGING.set(true);
        try {
            if (isListing || !new File(target.toString()).exists()) {
                String path = canonical(target);
                if (!isWritable(path) && comesFromCodeThatChangesFiles(Callers.stack())) {
                    stop(target, path);
                }
            }
        } finally {
            IS_JUDGING.remove();
        }
    }

    private static boolean comesFromCodeThatChangesFiles(StackTraceElement[] stack) {
        int first = 0;
        for (; first < stack.length && !Callers.isProject(stack[first].getClassName()); first++) {
            boolean isInitializer = stack[first].getMethodName().equals("<clinit>");
            if (isInitializer || Callers.startsWithAny(stack[first].getClassName(), CLASS_LOADING)) {
                return false;
            }
        }
        if (first == stack.length || !FILE_API.matcher(stack[first - 1].getClassName()).matches()) {
            return false;
        }
        for (int i = first; i < stack.length; i++) {
            if (Guard.project.canChangeFiles(stack[i].getClassName(), stack[i].getMethodName())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isWritable(String path) {
        if (!isTemporary(path)) {
            return path.startsWith(FONT_CACHE) || WRITABLE.stream().anyMatch(path::startsWith);
        }
        for (int end = path.length() - 1; end >= temporary.length(); end = path.lastIndexOf(File.separatorChar, end - 1)) {
            if (FRESH.contains(path.substring(0, end + 1))) {
                return true;
            }
        }
        String name = path.substring(temporary.length());
        return name.startsWith(TESTS_FOLDER) || UNIQUE_NAME.matcher(name).find();
    }

    private static boolean isTemporary(String path) {
        return temporary != null && path.startsWith(temporary);
    }

    private static boolean isForWriting(Object options) {
        for (OpenOption writing : new OpenOption[] {
            StandardOpenOption.WRITE, StandardOpenOption.APPEND, StandardOpenOption.DELETE_ON_CLOSE}) {
            if (((Collection<?>) options).contains(writing)) {
                return true;
            }
        }
        return false;
    }

    /** Asks without counting as a look of the project's. */
    private static boolean exists(String path) {
        IS_JUDGING.set(true);
        try {
            return new File(path).exists();
        } finally {
            IS_JUDGING.remove();
        }
    }

    /** Resolves ".." and links, also for a file that does not exist yet. A path that has no such form is never writable. */
    private static String canonical(Object target) {
        try {
            return new File(String.valueOf(target)).getCanonicalPath() + File.separator;
        } catch (IOException unresolvable) {
            return "?";
        }
    }

    /** The name of the worker's temporary folder would mean nothing to the user. */
    private static void stop(Object target, String path) {
        Guard.stop("file", isTemporary(path) ? new File("${java.io.tmpdir}", path.substring(temporary.length())) : target);
    }
}
