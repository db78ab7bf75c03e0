package io.colql.internal.compute;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stretch of time around a second, and remembers it for all threads. A stretch is long, such as all the time
 * between two changes of a zone's clocks, so few are ever worked out, and a row's is mostly the one in its slot.
 */
final class Stretches<S extends Stretches.Stretch> {
    /** A slot is for two to this power of seconds, or six days, and all slots together for 68 years. */
    private static final int SLOT_SHIFT = 19;

    private static final int SLOTS = 4096;

    /** Times that are scattered over millennia would otherwise each keep a stretch. */
    private static final int MOST_KEPT = 4 * SLOTS;

    /** Fewer rows than this are not worth the slots. */
    static final int FEW_ROWS = 8;

    /** The seconds from {@code from} up to {@code to}. */
    static class Stretch {
        final long from;
        final long to;

        /** Threads race on this and on the slots. At worst a stretch is looked up again. */
        private @Nullable Stretch next;

        Stretch(long from, long to) {
            this.from = from;
            this.to = to;
        }
    }

    private final LongFunction<S> around;
    private final ConcurrentSkipListMap<Long, Stretch> byStart = new ConcurrentSkipListMap<>();

    /** Each has the earliest stretch that was met in it, from which the later ones are reached. */
    private final @Nullable Stretch[] slots = new Stretch[SLOTS];

    Stretches(LongFunction<S> around) {
        this.around = around;
    }

    @SuppressWarnings("unchecked")
    S around(long second) {
        Stretch known = slots[(int) (second >> SLOT_SHIFT) & (SLOTS - 1)];
        return (S) (known != null && second >= known.from && second < known.to ? known : search(known, second));
    }

    private Stretch search(@Nullable Stretch known, long second) {
        if (known == null || second < known.from || second - known.to >= 1 << SLOT_SHIFT) {
            Stretch found = lookUp(second);
            slots[(int) (second >> SLOT_SHIFT) & (SLOTS - 1)] = found;
            return found;
        }
        while (second >= known.to) {
            Stretch next = known.next;
            if (next == null) {
                next = lookUp(known.to);
                known.next = next;
            }
            known = next;
        }
        return known;
    }

    private Stretch lookUp(long second) {
        Map.Entry<Long, Stretch> earlier = byStart.floorEntry(second);
        if (earlier != null && second < earlier.getValue().to) {
            return earlier.getValue();
        }
        Stretch found = around.apply(second);
        if (byStart.size() < MOST_KEPT) {
            byStart.put(found.from, found);
        }
        return found;
    }
}
