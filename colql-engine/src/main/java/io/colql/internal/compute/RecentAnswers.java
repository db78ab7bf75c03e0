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
        long entry = known == null ? 0 : known.getOpaque(slotOf(argument));
        return (int) (entry >> Integer.SIZE) == tagOf(argument) ? (int) entry : compute(argument);
    }

    private int compute(long argument) {
        int answer = function.applyAsInt(argument);
        AtomicLongArray known = slots;
        if (known != null) {
            known.setOpaque(slotOf(argument), (long) tagOf(argument) << Integer.SIZE | Integer.toUnsignedLong(answer));
        } else if (++calls > FEW_CALLS) {
            slots = new AtomicLongArray(1 << SLOT_BITS);
        }
        return answer;
    }

    private static int slotOf(long argument) {
        return (int) argument & ((1 << SLOT_BITS) - 1);
    }

    private static int tagOf(long argument) {
        return (int) (argument >> SLOT_BITS) ^ Integer.MIN_VALUE;
    }
}
