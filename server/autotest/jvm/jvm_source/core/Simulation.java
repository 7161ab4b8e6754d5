package autotest.worker;

import autotest.hooks.Influences;
import autotest.hooks.SimulatedChance;
import autotest.hooks.SimulatedClock;
import autotest.hooks.SimulatedMachine;
import autotest.hooks.SimulatedOrder;
import java.io.File;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;

/** Sets the surroundings that the project's code sees, and reports which of them it has read. */
final class Simulation {
    private final TimeZone ownZone = TimeZone.getDefault();
    private final Locale ownLocale = Locale.getDefault();
    /** By application context, since Spring's cache starts each only once. */
    private final Map<Object, Set<Influences.Kind>> readAtStart = new WeakHashMap<>();

    Object setEnvironment(Map<String, Object> arguments) {
        String zone = (String) arguments.get("zone");
        String locale = (String) arguments.get("locale");
        TimeZone.setDefault(zone == null ? ownZone : TimeZone.getTimeZone(zone));
        Locale.setDefault(locale == null ? ownLocale : Locale.forLanguageTag(locale));
        SimulatedClock.set(shiftMillis(arguments), (Long) arguments.get("tickMillis"));
        SimulatedChance.set(Json.<List<String>>as(arguments.get("draws")).stream().mapToDouble(Double::parseDouble).toArray());
        SimulatedOrder.set(SimulatedOrder.Order.valueOf((String) arguments.get("order")));
        setMachine(Json.as(arguments.get("machine")));
        return null;
    }

    void beginStart() {
        begin(false);
    }

    void beginCase() {
        begin(true);
    }

    private void begin(boolean isCase) {
        Influences.take();
        SimulatedChance.begin();
        SimulatedOrder.begin(isCase);
    }

    /** Returns what was read since {@link #begin}. */
    private Set<Influences.Kind> end() {
        SimulatedChance.end();
        SimulatedOrder.end();
        return Influences.take();
    }

    void endStart(Object context) {
        readAtStart.computeIfAbsent(context, first -> new TreeSet<>()).addAll(end());
    }

    Map<String, Object> endCase(Object context) {
        return Json.object("case", end(), "context", readAtStart.get(context), "classes", Influences.ofInitializers());
    }

    private static long shiftMillis(Map<String, Object> arguments) {
        String moment = (String) arguments.get("moment");
        if (moment == null) {
            return TimeUnit.MINUTES.toMillis((Long) arguments.get("minutes"));
        }
        return LocalDateTime.parse(moment).atZone(TimeZone.getDefault().toZoneId()).toInstant().toEpochMilli()
                - System.currentTimeMillis();
    }

    private static void setMachine(Map<String, Object> machine) {
        if (machine == null) {
            SimulatedMachine.set(null, null, 0);
            return;
        }
        Map<String, String> properties = new HashMap<>(Json.<Map<String, String>>as(machine.get("properties")));
        String temporary = System.getProperty("java.io.tmpdir");
        File home = new File(temporary, "other-home");
        home.mkdirs();
        properties.put("user.home", home.getPath());
        // Only spelled differently, so that the guard judges its files as before.
        properties.put("java.io.tmpdir", new File(temporary, ".").getPath());
        SimulatedMachine.set(properties, (String) machine.get("variable"), ((Long) machine.get("processors")).intValue());
    }
}
