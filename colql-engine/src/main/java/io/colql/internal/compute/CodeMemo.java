package io.colql.internal.compute;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.storage.Layout;
import io.colql.internal.util.Allowance;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Remembers a number from 0 up for each code, for all threads. It takes memory only around the codes that it is given. */
final class CodeMemo {
    private static final int CHUNK = 1024;

    /** Each number is kept as one more, so that 0 is none. */
    private final AtomicReferenceArray<@Nullable AtomicIntegerArray> chunks;

    private final Allowance allowance;

    CodeMemo(int codes, Allowance allowance) {
        this.chunks = new AtomicReferenceArray<>(Layout.unitsFor(codes, CHUNK));
        this.allowance = allowance;
    }

    /** Returns whether there are at least two rows for each code. If not, looking codes up costs more than it saves. */
    static boolean isWorthIt(long codes, Evaluator evaluator) {
        return codes <= evaluator.store().rowLimit() / 2;
    }

    /** Returns a code's number, or -1. */
    int get(int code) {
        AtomicIntegerArray chunk = chunks.getAcquire(code / CHUNK);
        return chunk == null ? -1 : chunk.getAcquire(code % CHUNK) - 1;
    }

    /** Remembers a number, if there is memory to spare. Threads that race for a chunk may lose each other's. */
    void put(int code, int number) {
        AtomicIntegerArray chunk = chunks.getAcquire(code / CHUNK);
        if (chunk == null) {
            if (!allowance.grants((long) CHUNK * Integer.BYTES)) {
                return;
            }
            chunk = new AtomicIntegerArray(CHUNK);
            chunks.setRelease(code / CHUNK, chunk);
        }
        chunk.setRelease(code % CHUNK, number + 1);
    }
}
