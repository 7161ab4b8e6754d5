package autotest.hooks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Hands the project's code and its JSON library the members of hashed collections in another order. */
public final class SimulatedOrder {
    /** Reversing swaps every pair but leaves the middle, and rotating moves every member. Python knows these by name. */
    public enum Order { OWN, REVERSED, ROTATED }

    /** Each one reads the stack, which is slow. */
    private static final int MAX_WALKS_PER_CASE = 20_000;
    private static final int WALKS_PER_INITIALIZER = 100;

    private static volatile Order order = Order.OWN;
    private static volatile boolean isRunning;
    /** Every walk of a hash table in the JVM reads this, and is left alone if there are none left. */
    private static final AtomicInteger WALKS_LEFT = new AtomicInteger();
    private static final ThreadLocal<Boolean> IS_DECIDING = new ThreadLocal<>();

    private SimulatedOrder() {}

    public static void set(Order wanted) {
        order = wanted;
    }

    /** Spring walks too many sets while it starts for each to be looked at. */
    public static void begin(boolean isCase) {
        isRunning = true;
        WALKS_LEFT.set(isCase && order != Order.OWN ? MAX_WALKS_PER_CASE : 0);
    }

    public static void end() {
        isRunning = false;
        WALKS_LEFT.set(0);
    }

    /** Called by code that runs only once, and may keep the order of a set for good. */
    public static void initializing() {
        if (isRunning) {
            WALKS_LEFT.addAndGet(WALKS_PER_INITIALIZER);
        }
    }

    // The methods below are called by the JDK's collections, where SimulationInstaller names them.

    public static <T> Iterator<T> iterator(Iterator<T> own, Object source) {
        if (!applies(source)) {
            return own;
        }
        List<T> members = new ArrayList<>();
        while (own.hasNext()) {
            members.add(own.next());
        }
        return new Reordered<>(reorder(members).iterator(), (Collection<?>) source);
    }

    public static <T> Spliterator<T> spliterator(Spliterator<T> own, Object source) {
        if (!applies(source)) {
            return own;
        }
        List<T> members = new ArrayList<>();
        own.forEachRemaining(members::add);
        return Spliterators.spliterator(reorder(members), own.characteristics() & Spliterator.DISTINCT);
    }

    public static Object[] toArray(Object[] own, Object source) {
        if (applies(source)) {
            reorder(Arrays.asList(own).subList(0, Math.min(own.length, ((Collection<?>) source).size())));
        }
        return own;
    }

    /** Does the walk itself, through the iterator, and leaves the collection an action that does nothing. */
    public static <T> Consumer<T> forEach(Consumer<T> action, Collection<T> source) {
        if (!applies(source)) {
            return action;
        }
        for (T member : source) {
            action.accept(member);
        }
        return member -> {};
    }

    public static <K, V> BiConsumer<K, V> forEach(BiConsumer<K, V> action, Map<K, V> source) {
        if (WALKS_LEFT.get() <= 0 || !applies(source.entrySet())) {
            return action;
        }
        for (Map.Entry<K, V> entry : source.entrySet()) {
            action.accept(entry.getKey(), entry.getValue());
        }
        return (key, value) -> {};
    }

    private static boolean applies(Object source) {
        if (WALKS_LEFT.get() <= 0 || source instanceof LinkedHashSet || IS_DECIDING.get() != null) {
            return false;
        }
        IS_DECIDING.set(true);
        try {
            return ((Collection<?>) source).size() > 1 && WALKS_LEFT.decrementAndGet() > 0
                    && Influences.note(Influences.Kind.ORDER) && order != Order.OWN;
        } finally {
            IS_DECIDING.remove();
        }
    }

    private static <T> List<T> reorder(List<T> members) {
        if (order == Order.REVERSED) {
            Collections.reverse(members);
        } else {
            Collections.rotate(members, 1);
        }
        return members;
    }

    /** Walks a copy, and removes from the original. */
    private static final class Reordered<T> implements Iterator<T> {
        private final Iterator<T> copy;
        private final Collection<?> source;
        private T last;

        Reordered(Iterator<T> copy, Collection<?> source) {
            this.copy = copy;
            this.source = source;
        }

        @Override
        public boolean hasNext() {
            return copy.hasNext();
        }

        @Override
        public T next() {
            last = copy.next();
            return last;
        }

        @Override
        public void remove() {
            source.remove(last);
        }
    }
}
