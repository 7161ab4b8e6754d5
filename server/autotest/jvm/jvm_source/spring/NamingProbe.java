package autotest.worker;

/** Written as JSON by the application's own mapper, to see how that names properties. */
public final class NamingProbe {
    public String getTwoWords() {
        return "";
    }
}
