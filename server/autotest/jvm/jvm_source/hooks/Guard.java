package autotest.hooks;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collection;

/** Stops ordinary code from reaching the network, other processes and the user's files. No sandbox for hostile code. */
public final class Guard {
    /** An Error, so that few catch blocks swallow it; the hit is also recorded for those that do. */
    public static final class Stopped extends Error {
        private static final long serialVersionUID = 1L;
        public final String kind;

        Stopped(String kind, String target) {
            super(target);
            this.kind = kind;
        }
    }

    /** The JDK writes there by itself, the first time that anything draws text. */
    private static final String FONT_CACHE = new File(System.getProperty("user.home"), ".java/fonts") + File.separator;

    private static volatile String writable;
    private static volatile Stopped firstHit;

    private Guard() {}

    /** Switches the guard on. From then on, only this folder may be written to. */
    public static void arm(File writableFolder) throws IOException {
        writable = writableFolder.getCanonicalPath() + File.separator;
    }

    public static void disarm() {
        writable = null;
    }

    /** The first thing that was stopped since the last call, or null. */
    public static Stopped takeHit() {
        Stopped hit = firstHit;
        firstHit = null;
        return hit;
    }

    /** The kinds are the values of {@code StopKind} in {@code jvm/thrown.py}. */
    public static void stop(String kind, Object target) {
        if (writable == null) {
            return;
        }
        String text = target instanceof Object[] ? Arrays.toString((Object[]) target) : String.valueOf(target);
        Stopped stopped = new Stopped(kind, text);
        if (firstHit == null) {
            firstHit = stopped;
        }
        throw stopped;
    }

    // The methods below are called by the JDK's classes, where GuardInstaller names them.

    /** A literal address or localhost needs no name server. */
    public static void lookUp(Object host) {
        if (host != null && !host.toString().matches("|localhost|[0-9.]+|.*:.*")) {
            stop("network", host);
        }
    }

    public static void write(Object target) {
        String folder = writable;
        if (folder == null || target instanceof Path && ((Path) target).getFileSystem() != FileSystems.getDefault()) {
            return;
        }
        try {
            // The canonical path resolves ".." and links, also for a file that does not exist yet.
            String path = new File(target.toString()).getCanonicalPath() + File.separator;
            boolean isMissingParentOfFontCache = FONT_CACHE.startsWith(path) && !new File(path).exists();
            if (path.startsWith(folder) || path.startsWith(FONT_CACHE) || isMissingParentOfFontCache) {
                return;
            }
        } catch (IOException unresolvable) {
            stop("file", target);
        }
        stop("file", target);
    }

    public static void makeFolder(Object target) {
        if (!new File(target.toString()).isDirectory()) {
            write(target);
        }
    }

    public static void open(Object target, Object options) {
        Collection<?> given = options instanceof Collection ? (Collection<?>) options : Arrays.asList((OpenOption[]) options);
        if (given.contains(StandardOpenOption.WRITE) || given.contains(StandardOpenOption.APPEND)
                || given.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
            write(target);
        }
    }

    public static void openRandomAccess(Object target, int mode) {
        if ((mode & 2) != 0) { // RandomAccessFile.O_RDWR
            write(target);
        }
    }
}
