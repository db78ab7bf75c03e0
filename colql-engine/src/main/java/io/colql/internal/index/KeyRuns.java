package io.colql.internal.index;

import io.colql.internal.storage.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Finds one key's rows in a build without reading a cell, where keys are dense, as ids and codes are.
 *
 * <p>Row ids ascend within a key, so wherever they fall, the key has risen. If they fall as often between two fences as
 * the key rises in all, then it rises by one at each fall and nowhere else.
 */
final class KeyRuns {
    /** With fewer rows to a key than this, the next key often begins without a fall. */
    private static final int LEAST_ROWS = Layout.TINY ? 2 : 4;

    private KeyRuns() {}

    /** Returns the start and end of a key's stretch, or null if the row ids do not tell. */
    static int @Nullable [] stretchOf(Build build, long key) {
        long[] fences = build.fences();
        int before = build.fenceBelow(key);
        int after = before + 1 < fences.length && fences[before + 1] == key ? before + 2 : before + 1;
        if (before < 0 || after >= fences.length || fences[after] == key) {
            return null;
        }
        long rise = fences[after] - fences[before];
        int from = before * Build.FENCE_STEP;
        int to = after * Build.FENCE_STEP;
        if (rise < 0 || rise > (to - from) / LEAST_ROWS) {
            return null;
        }
        int[] rows = build.rows();
        // For each number of falls, the last position with so many before it. Too many wrap around, unused.
        int[] ends = new int[Integer.highestOneBit((int) rise) * 2];
        int falls = 0;
        for (int position = from; position < to; position++) {
            ends[falls & (ends.length - 1)] = position;
            falls += (rows[position + 1] - rows[position]) >>> 31;
        }
        int wanted = (int) (key - fences[before]);
        return falls == rise ? new int[] {ends[wanted - 1] + 1, ends[wanted] + 1} : null;
    }
}
