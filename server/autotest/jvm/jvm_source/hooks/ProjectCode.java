package autotest.hooks;

/** What the guard needs to know about the project's classes. */
public interface ProjectCode {
    boolean owns(String className);

    /** Whether a method of this name, or one of the project's that it can call, writes or deletes a file. */
    boolean canChangeFiles(String className, String method);
}
