package io.colql.internal.search;

import io.colql.internal.language.Words;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ranks rows one at a time, from their texts. It belongs to one thread. */
final class TextRanker {
    static final long NO_MATCH = -1;

    /** At most so many different values of a column are remembered. */
    private static final int MOST_REMEMBERED = 1 << 16;

    private final List<Reader> readers = new ArrayList<>();
    private final long[] best;

    TextRanker(TypedText typed, List<Texts> columns, int rowLimit) {
        this.best = new long[typed.needs().size()];
        for (Texts texts : columns) {
            readers.add(new Reader(typed, readers.size(), texts, rowLimit));
        }
    }

    /** Returns a row's rank, or {@link #NO_MATCH}. */
    long rank(int row) {
        Arrays.fill(best, TypedWord.NO_FIT);
        long rank = 0;
        for (Reader reader : readers) {
            if (!reader.texts.cells().isNull(row)) {
                long[] costs = reader.costsOf(row);
                for (int need = 0; need < best.length; need++) {
                    best[need] = Math.min(best[need], costs[need]);
                }
                rank += costs[best.length];
            }
        }
        for (long cost : best) {
            if (cost == TypedWord.NO_FIT) {
                return NO_MATCH;
            }
            rank += cost;
        }
        return rank;
    }

    private static final class Reader implements Words.Sink {
        final Texts texts;
        private final TypedWord.Speller[][] spellers;
        private final long[] costs;
        private final @Nullable Long2ObjectMap<long[]> byCell;

        Reader(TypedText typed, int column, Texts texts, int rowLimit) {
            this.texts = texts;
            this.spellers = typed.needs().stream()
                    .map(need -> need.stream()
                            .filter(word -> word.column == column)
                            .map(word -> word.new Speller())
                            .toArray(TypedWord.Speller[]::new))
                    .toArray(TypedWord.Speller[][]::new);
            this.costs = new long[spellers.length + 1];
            this.byCell = texts.repeatIn(rowLimit) ? new Long2ObjectOpenHashMap<>() : null;
        }

        /** Returns the lowest cost of each typed word in a row's text, and after those the text's length. */
        long[] costsOf(int row) {
            long cell = texts.cells().cell(row);
            long[] known = byCell == null ? null : byCell.get(cell);
            if (known != null) {
                return known;
            }
            Arrays.fill(costs, TypedWord.NO_FIT);
            costs[spellers.length] = texts.read(row, this);
            if (byCell != null && byCell.size() < MOST_REMEMBERED) {
                byCell.put(cell, costs.clone());
            }
            return costs;
        }

        @Override
        public void add(char[] chars, int from, int to, boolean variant) {
            for (int need = 0; need < spellers.length; need++) {
                for (TypedWord.Speller speller : spellers[need]) {
                    costs[need] = Math.min(costs[need], speller.costOf(chars, from, to));
                }
            }
        }
    }
}
