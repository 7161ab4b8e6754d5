package autotest.worker;

import autotest.hooks.Agent;
import java.util.ArrayList;
import java.util.List;

/** Much of a context's start goes into reading classes, which another core can do ahead. None is initialised. */
final class Preloading {
    private Preloading() {}

    /** The names of the libraries' classes that this JVM has needed so far. */
    static List<String> loaded() {
        List<String> names = new ArrayList<>();
        for (Class<?> type : Agent.instrumentation.getInitiatedClasses(ClassLoader.getSystemClassLoader())) {
            String name = type.getName();
            if (!type.isArray() && !name.contains("$$") && !name.contains("/")) {
                names.add(name);
            }
        }
        return names;
    }

    static Object start(List<String> names) {
        Thread thread = new Thread(() -> names.forEach(Preloading::load), "preloading");
        thread.setDaemon(true);
        thread.start();
        return null;
    }

    private static void load(String name) {
        try {
            Class.forName(name, false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException | LinkageError generatedOrGone) {
            return;
        }
    }
}
