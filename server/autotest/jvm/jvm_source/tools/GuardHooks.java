package autotest.tools;

import java.util.ArrayList;
import java.util.List;

/** The places in the JDK at which the guard is asked. A JDK has only some of these classes, by version and platform. */
final class GuardHooks {
    /** As an operand: what the method returns. */
    static final String RESULT = "result";
    /** As operands: the ints in local variables 2 and 3. */
    static final String INT_2 = "int 2";
    static final String INT_3 = "int 3";

    /** Some methods of one JDK class, and the check that they call. */
    static final class Hook {
        final String className;
        /** A pattern of the method's name followed by its descriptor. */
        final String methods;
        /** A class in {@code autotest.hooks}, a dot and its method. */
        final String check;
        /** The check's arguments: the number of a local variable, the name of a field, or one of the constants above. */
        final Object[] operands;
        boolean isAtEnd;

        Hook(String className, String methods, String check, Object[] operands) {
            this.className = className;
            this.methods = methods;
            this.check = check;
            this.operands = operands;
        }
    }

    static final List<Hook> ALL = new ArrayList<>();

    private static final String PATH = "\\(Ljava/nio/file/Path;";
    private static final String WRITE = "FileGuard.write";
    private static final String CONNECT = "Guard.connect";
    private static final String SEND = "Guard.send";

    static {
        network();
        lifeCycle();
        javaIo();
        providers();
        attributeViews();
        secureDirectoryStreams();
    }

    private GuardHooks() {}

    private static void network() {
        add("java/net/Socket", "connect\\(Ljava/net/SocketAddress;I.*", CONNECT, 1);
        // The other overloads call this one.
        add("sun/nio/ch/Net", "connect\\(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I.*", CONNECT, 2, INT_3);
        add("sun/nio/ch/UnixAsynchronousSocketChannelImpl", "implConnect\\(.*", CONNECT, 1);
        add("sun/nio/ch/WindowsAsynchronousSocketChannelImpl", "implConnect\\(.*", CONNECT, 1);
        add("sun/nio/ch/UnixDomainSockets", "connect\\(.*", CONNECT, 1);
        add("sun/nio/ch/UnixDomainSockets", "bind\\(Ljava/io/FileDescriptor;Ljava/nio/file/Path;.*", WRITE, 1);
        add("java/net/DatagramSocket", "send\\(.*", SEND, 1);
        add("sun/nio/ch/DatagramChannelImpl", "send\\(Ljava/nio/ByteBuffer;.*", SEND, 2);
        add("sun/nio/ch/DatagramChannelImpl", "connect\\(.*", SEND, 1);
        add("java/net/InetAddress", "getAllByName\\(Ljava/lang/String;\\).*", "Guard.lookUp", 0);
    }

    private static void lifeCycle() {
        add("java/lang/ProcessImpl", "start\\(.*", "Guard.startProcess", 0);
        add("java/lang/Runtime", "(exit|halt)\\(I\\)V", "Guard.exit");
        add("java/lang/Runtime", "addShutdownHook\\(.*", "ShutdownHooks.added", 1);
        add("java/lang/Runtime", "removeShutdownHook\\(.*", "ShutdownHooks.removed", 1);
        add("java/lang/NoClassDefFoundError", "<init>\\(Ljava/lang/String;.*", "Guard.classRefused", 1);
    }

    /** The methods of {@code java.io.FileSystem} are native, so these are their only callers. */
    private static void javaIo() {
        add("java/io/FileOutputStream", "open\\(Ljava/lang/String;.*", WRITE, 1);
        add("java/io/RandomAccessFile", "open\\(Ljava/lang/String;I.*", "FileGuard.openRandomAccess", 1, INT_2);
        add("java/io/File", "(delete|deleteOnExit|createNewFile|renameTo|set[A-Z]\\w+)\\(.*", WRITE, 0);
        add("java/io/File", "renameTo\\(.*", WRITE, 1);
        add("java/io/File", "mkdir\\(.*", "FileGuard.makeFolder", 0);
        add("java/io/File", "(exists|isFile|isDirectory|canRead|canWrite|length|lastModified)\\(.*", "FileGuard.look", 0);
        add("java/io/File", "(list|listFiles)\\(.*", "FileGuard.list", 0);
        add("java/io/File$TempDirectory", "generateFile\\(.*", "FileGuard.createUnique", RESULT).isAtEnd = true;
        add("java/nio/file/TempFileHelper", "generatePath\\(.*", "FileGuard.createUnique", RESULT).isAtEnd = true;
        add("java/util/zip/ZipFile", "<init>\\(Ljava/io/File;ILjava/nio/charset/Charset;\\)V", "FileGuard.openZip", 1, INT_2);
    }

    /** All of {@code java.nio.file} ends here, and so does a zip file system when it writes its own file. */
    private static void providers() {
        add("sun/nio/fs/AbstractFileSystemProvider", "(delete|deleteIfExists|setAttribute)" + PATH + ".*", WRITE, 1);
        for (String platform : new String[] {"Unix", "Windows"}) {
            String provider = "sun/nio/fs/" + platform + "FileSystemProvider";
            add(provider, "new(Byte|File|AsynchronousFile)Channel" + PATH + ".*", "FileGuard.open", 1, 2);
            add(provider, "(move|createLink|createSymbolicLink)" + PATH + ".*", WRITE, 1);
            add(provider, "(copy|move|createLink)" + PATH + ".*", WRITE, 2);
            add(provider, "createSymbolicLink" + PATH + ".*", "FileGuard.link", 1, 2);
            add(provider, "createDirectory" + PATH + ".*", "FileGuard.makeFolder", 1);
            add(provider, "(checkAccess|exists|readAttributes\\w*|is(Directory|RegularFile|Readable|Writable))" + PATH + ".*",
                    "FileGuard.look", 1);
            add(provider, "newDirectoryStream" + PATH + ".*", "FileGuard.list", 1);
        }
    }

    private static void attributeViews() {
        String[] views = {
            "UnixFileAttributeViews$Basic", "UnixFileAttributeViews$Posix", "UnixUserDefinedFileAttributeView",
            "LinuxDosFileAttributeView", "LinuxUserDefinedFileAttributeView",
            "BsdFileAttributeViews$Basic", "BsdFileAttributeViews$Posix", "BsdFileAttributeViews$Unix",
            "WindowsFileAttributeViews$Basic", "WindowsFileAttributeViews$Dos", "WindowsAclFileAttributeView",
            "WindowsUserDefinedFileAttributeView",
        };
        for (String view : views) {
            add("sun/nio/fs/" + view, "(set[A-Z]\\w+|write|delete)\\(.*", WRITE, "file");
        }
    }

    private static void secureDirectoryStreams() {
        String stream = "sun/nio/fs/UnixSecureDirectoryStream";
        add(stream, "<init>\\(.*", "FileGuard.streamOpened", 0, 1).isAtEnd = true;
        add(stream, "(deleteFile|deleteDirectory|move)" + PATH + ".*", "FileGuard.writeIn", 0, 1);
        add(stream, "move" + PATH + ".*", "FileGuard.writeIn", 2, 3);
        add(stream, "newByteChannel" + PATH + ".*", "FileGuard.openIn", 0, 1, 2);
        for (String view : new String[] {"$BasicFileAttributeViewImpl", "$PosixFileAttributeViewImpl"}) {
            add(stream + view, "set[A-Z]\\w+\\(.*", "FileGuard.writeIn", "this$0", "file");
        }
    }

    private static Hook add(String className, String methods, String check, Object... operands) {
        Hook hook = new Hook(className, methods, check, operands);
        ALL.add(hook);
        return hook;
    }
}
