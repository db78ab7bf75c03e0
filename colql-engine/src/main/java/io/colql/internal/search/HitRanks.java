package io.colql.internal.search;

import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import java.util.List;

/** A rank for each row of a set. They lie in the order of the rows, so a row's place is the count of those before it. */
final class HitRanks {
    private static final int[] NO_PLACES = {};

    private final RowSet rows;
    private final int[] ids;
    private final long[] ranks;

    /** By page and word of its mask, the place of that word's first row. */
    private final int[][] places;

    private final Extent[] extents;

    HitRanks(RowSet rows, int[] ids, int rowLimit) {
        this.rows = rows;
        this.ids = ids;
        this.ranks = new long[ids.length];
        this.places = new int[Layout.unitsFor(rowLimit, Layout.PAGE_ROWS)][];
        this.extents = new Extent[places.length];
        for (int page = 0, place = 0; page < places.length; page++) {
            long[] mask = rows.mask(page);
            places[page] = mask == null ? NO_PLACES : new int[mask.length];
            for (int word = 0; mask != null && word < mask.length; word++) {
                places[page][word] = place;
                place += Long.bitCount(mask[word]);
            }
        }
    }

    /** Adds an amount to the ranks of some of its rows. */
    void add(RowSet some, long amount) {
        for (int place = 0; place < ids.length; place++) {
            ranks[place] += amount * some.bit(ids[place]);
        }
    }

    /** Adds an amount and the length of its texts to each row's rank, and notes each page's bounds. */
    void finish(long amount, List<ColumnWords> columns) {
        for (ColumnWords column : columns) {
            for (int place = 0; place < ids.length; place++) {
                ranks[place] += column.length(ids[place]);
            }
        }
        for (int page = 0, place = 0; page < extents.length; page++) {
            long min = Long.MAX_VALUE;
            long max = Long.MIN_VALUE;
            for (; place < ids.length && Layout.pageOf(ids[place]) == page; place++) {
                ranks[place] += amount;
                min = Math.min(min, ranks[place]);
                max = Math.max(max, ranks[place]);
            }
            extents[page] = new Extent(min, max, true, false);
        }
    }

    /** Returns a row's rank, or {@link TextRanker#NO_MATCH}. */
    long of(int row) {
        long[] mask = rows.mask(Layout.pageOf(row));
        int offset = Layout.offsetOf(row);
        if (mask == null || !Masks.get(mask, offset)) {
            return TextRanker.NO_MATCH;
        }
        int word = offset / Long.SIZE;
        return ranks[places[Layout.pageOf(row)][word] + Long.bitCount(mask[word] & ((1L << offset) - 1))];
    }

    Extent extent(int page) {
        return extents[page];
    }
}
