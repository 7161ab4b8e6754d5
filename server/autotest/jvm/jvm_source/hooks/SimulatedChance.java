package autotest.hooks;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.WeakHashMap;

/** Decides the project's random draws. A draw is a fraction of the range that the code asks for. */
public final class SimulatedChance {
    /** Later draws at one place in the code are spread over the whole range, so that a loop which draws until it gets something new ends. */
    private static final int CHOSEN_DRAWS_PER_SITE = 8;
    private static final double TYPICAL_SPREAD = 0.1;

    /** Generators with a seed of the project's choice give the same numbers everywhere. */
    private static final Set<Object> SEEDED = Collections.newSetFromMap(new WeakHashMap<>());
    private static final Map<String, Integer> DRAWS_BY_SITE = new HashMap<>();
    private static double[] chosen = {};
    /** Null while draws are left to real chance, as in a test run. */
    private static Random sequence;
    private static int drawn;

    private SimulatedChance() {}

    /** The fractions are used in turn. With none, draws are typical: near the middle of their range. */
    public static synchronized void set(double[] fractions) {
        chosen = fractions;
    }

    public static synchronized void begin() {
        sequence = new Random(chosen.length == 0 ? 0 : Double.doubleToLongBits(chosen[0]) + chosen.length);
        drawn = 0;
        DRAWS_BY_SITE.clear();
    }

    public static synchronized void end() {
        sequence = null;
    }

    // The methods below are called by instrumented code, where Readings names them.

    public static synchronized void seeded(Object generator) {
        SEEDED.add(generator);
    }

    /** For what stays random, such as a UUID, and only earns its case more replays. */
    public static void noted() {
        Influences.note(Influences.Kind.ENTROPY);
    }

    public static double random() {
        return random("a method reference");
    }

    public static double random(String site) {
        return next(null, Math.random(), 0.0, 1.0, site);
    }

    public static boolean next(Object generator, boolean real, String site) {
        return next(generator, real ? 1 : 0, 0, 2, site) == 1;
    }

    public static int next(Object generator, int real, int origin, int bound, String site) {
        return (int) next(generator, (long) real, (long) origin, (long) bound, site);
    }

    public static long next(Object generator, long real, long origin, long bound, String site) {
        double fraction = fraction(generator, site);
        if (Double.isNaN(fraction)) {
            return real;
        }
        long value = (long) Math.floor(origin + fraction * ((double) bound - origin));
        return Math.max(origin, Math.min(bound - 1, value));
    }

    public static float next(Object generator, float real, float origin, float bound, String site) {
        return Math.min(Math.nextDown(bound), (float) next(generator, (double) real, (double) origin, (double) bound, site));
    }

    public static double next(Object generator, double real, double origin, double bound, String site) {
        double fraction = fraction(generator, site);
        return Double.isNaN(fraction) ? real : Math.min(Math.nextDown(bound), origin + fraction * (bound - origin));
    }

    /** Not a number where the real draw stands. */
    private static synchronized double fraction(Object generator, String site) {
        if (SEEDED.contains(generator) || !Influences.note(Influences.Kind.CHANCE) || sequence == null) {
            return Double.NaN;
        }
        if (DRAWS_BY_SITE.merge(site, 1, Integer::sum) > CHOSEN_DRAWS_PER_SITE) {
            return sequence.nextDouble();
        }
        int turn = drawn++;
        return chosen.length > 0 ? chosen[turn % chosen.length] : 0.5 + (sequence.nextDouble() - 0.5) * TYPICAL_SPREAD;
    }
}
