package io.colql.internal.index.ordered;

/**
 * Finds the first position of a build whose lead is at least a given one. Between two fences each lead is a cache miss,
 * so it reads several at a time, which overlap, and begins around where evenly spread leads would put the answer.
 */
final class FenceSearch {
    private static final int PROBES = 7;
    /** The first probes cover a fifth of the way between two fences, and leave a gap that one more round closes. */
    private static final int FIRST_STEP = Math.max(1, Build.FENCE_STEP / 32);

    private final long lead;
    // The answer is above the one, and at most the other.
    private int below = -1;
    private int notBelow;

    private int firstProbe;
    private int step;

    private FenceSearch(Build build, long lead) {
        this.lead = lead;
        long[] fences = build.fences();
        int fence = build.fenceBelow(lead);
        if (fence < 0) {
            return;
        }
        below = fence * Build.FENCE_STEP;
        notBelow = Math.min(below + Build.FENCE_STEP, build.nonNull());
        spreadProbes();
        if (fence + 1 < fences.length) {
            // A difference may wrap, and then the guess is only a bad one.
            double share = ((double) (lead - fences[fence]) - 0.5) / (double) (fences[fence + 1] - fences[fence]);
            int guess = below + (int) (Math.min(Math.max(share, 0), 1) * Build.FENCE_STEP);
            step = FIRST_STEP;
            firstProbe = Math.max(guess - PROBES / 2 * step, below + 1);
        }
    }

    /** Returns the position for each lead. The searches go side by side, so that they wait for memory together. */
    static int[] firstAtLeast(Build build, long... leads) {
        FenceSearch[] searches = new FenceSearch[leads.length];
        int open = 0;
        FenceSearch[] unfinished = new FenceSearch[leads.length];
        for (int i = 0; i < leads.length; i++) {
            searches[i] = new FenceSearch(build, leads[i]);
            unfinished[open] = searches[i];
            open += searches[i].isOpen() ? 1 : 0;
        }
        int[] rows = new int[open * PROBES];
        long[] found = new long[rows.length];
        while (open > 0) {
            for (int i = 0; i < open * PROBES; i++) {
                rows[i] = build.rows()[unfinished[i / PROBES].probe(i % PROBES)];
            }
            build.keys().readLeads(rows, open * PROBES, found);
            int still = 0;
            for (int i = 0; i < open; i++) {
                unfinished[i].narrow(found, i * PROBES);
                unfinished[still] = unfinished[i];
                still += unfinished[i].isOpen() ? 1 : 0;
            }
            open = still;
        }
        int[] positions = new int[leads.length];
        for (int i = 0; i < leads.length; i++) {
            positions[i] = searches[i].notBelow;
        }
        return positions;
    }

    private boolean isOpen() {
        return notBelow - below > 1;
    }

    /** Returns the position of one of this round's probes. The last few may coincide. */
    private int probe(int number) {
        return Math.min(firstProbe + number * step, notBelow - 1);
    }

    private void narrow(long[] found, int at) {
        int lower = 0;
        for (int i = 0; i < PROBES; i++) {
            lower -= isBelow(found[at + i], lead);
        }
        below = lower == 0 ? below : probe(lower - 1);
        notBelow = lower == PROBES ? notBelow : probe(lower);
        spreadProbes();
    }

    private void spreadProbes() {
        step = (notBelow - below + PROBES) / (PROBES + 1);
        firstProbe = below + step;
    }

    /** Returns all ones or zero, without a branch that would be mispredicted half the time. */
    static int isBelow(long left, long right) {
        long difference = left - right;
        return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >> 63);
    }
}
