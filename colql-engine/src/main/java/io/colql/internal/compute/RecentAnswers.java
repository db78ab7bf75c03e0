package io.colql.internal.compute;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** Remembers a function's latest answers for all threads, each in the slot that its argument's low bits name. */
final class RecentAnswers {
    private static final int SLOT_BITS = 14;
    /** Fewer calls than this are not worth the memory. */
    private static final int FEW_CALLS = 256;

    private final LongToIntFunction function;

    // Threads race on these two. At worst an answer is worked out again.
    private int calls;
    /** The argument's high bits with the sign flipped, which are never all 0, and then the answer. */
    private @Nullable AtomicLongArray slots;

    RecentAnswers(LongToIntFunction function) {
        this.function = function;
    }

    /** Takes an argument of less than 45 bits. */
    int get(long argument) {
        AtomicLongArray known = slots;
        if (known == null) {
            if (++calls > FEW_CALLS) {
                slots = new AtomicLongArray(1 << SLOT_BITS);
            }
            return function.applyAsInt(argument);
        }
        int slot = (int) argument & ((1 << SLOT_BITS) - 1);
        int tag = (int) (argument >> SLOT_BITS) ^ Integer.MIN_VALUE;
        long entry = known.getOpaque(slot);
        if ((int) (entry >> Integer.SIZE) != tag) {
            entry = (long) tag << Integer.SIZE | Integer.toUnsignedLong(function.applyAsInt(argument));
            known.setOpaque(slot, entry);
        }
        return (int) entry;
    }
}
