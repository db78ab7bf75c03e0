package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import java.util.Arrays;

/**
 * Guesses how many groups a store's rows have, from a few pages. It uses Chao's estimator: many groups in only one
 * page, and few in two, mean that many were missed. Counting pages, not rows, keeps it from being fooled by sorted keys.
 */
final class GroupEstimate {
    private static final int PAGES = 4;

    private GroupEstimate() {}

    static long of(Store store, KeyPacker packer) {
        GroupAssigner assigner = new GroupAssigner(packer, new SharedNumbers(packer.words()));
        Batch batch = new Batch();
        // By group, a bit for each sampled page that has it.
        int[] pages = new int[PAGES * Layout.PAGE_ROWS];
        for (int sample = 0; sample < PAGES; sample++) {
            // The pages are unevenly spaced, or else they could all have the same keys where those repeat in a cycle.
            int page = (int) (Math.sqrt((sample + 0.3) / PAGES) * store.pageCount());
            store.liveRows(page, batch.mask());
            batch.selectPage(page);
            int[] groups = assigner.assign(batch);
            for (int i = 0; i < batch.size(); i++) {
                pages[groups[i]] |= 1 << sample;
            }
        }
        long once = seenIn(1, pages);
        long missed = once * (once - 1) / (2 * (seenIn(2, pages) + 1)) * (PAGES - 1) / PAGES;
        return assigner.limit() + Math.min(missed, once * store.pageCount() / PAGES);
    }

    private static long seenIn(int count, int[] pages) {
        return Arrays.stream(pages)
                .filter(seen -> Integer.bitCount(seen) == count)
                .count();
    }
}
