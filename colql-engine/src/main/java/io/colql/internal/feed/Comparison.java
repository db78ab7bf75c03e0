package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.internal.execute.Sieve;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.AcrossStores;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.version.Version;
import io.colql.internal.write.KeyedEditor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a source's rows, by key, with one version of a table: the <b>base</b>.
 *
 * <p>As the source is read, a row that the base has with the same values is only noted as <b>matched</b>. The other edits pass on to
 * the rows of the {@link Replacement}, which so holds just what differs. A row there overrules a match.
 */
final class Comparison {
    /** The place of a difference, whose own place in the source is not kept. */
    private static final String PLACE = "a row that differs from the table's";

    private final Destination<?> table;
    private final Store base;
    private final HashIndex index;
    private final long[] tuple;

    /** The base's rows that the source has too. */
    private final BitSet same = new BitSet();

    /** The base's rows whose key the replacement may have. */
    private final BitSet passedOn = new BitSet();

    /** False once all rows pass on, to be compared only at the end. */
    private boolean matches;

    Comparison(Destination<?> table, Version base, boolean matches) {
        this.table = table;
        this.base = base.store();
        this.index = table.keyIndexIn(base);
        this.tuple = new long[index.key().width()];
        this.matches = matches && base.liveRows() > 0;
    }

    /** Matches what it can of some edits, and passes the rest on. */
    void sift(Batch edits, Batch out) {
        Set<Integer> unfit = Set.of();
        Store rows = null;
        try {
            rows = matches ? rowsOf(edits, unfit) : null;
        } catch (RuntimeException refused) {
            unfit = table.unfitEdits(edits, edits.size()).keySet();
            rows = rowsOf(edits, unfit);
        }
        IntPredicate kept = keptRowsOf(rows);
        for (int i = 0, row = 0; i < edits.size(); i++) {
            Edit edit = edits.edit(i);
            if (!matches || rows == null || unfit.contains(i)) {
                out.add(edit, edits.place(i));
            } else if (Destination.hasRow(edit)) {
                sift(rows, row++, kept, edit, edits.place(i), out);
            } else {
                beforeKeyedEdit(edit, out);
                out.add(edit, edits.place(i));
            }
        }
    }

    /** Does the same for rows that are in a store already, each with a key of its own. */
    void sift(Store rows, IntFunction<Object> places, Batch out) {
        IntPredicate kept = keptRowsOf(rows);
        for (int row = 0; row < rows.rowLimit(); row++) {
            if (kept.test(row) && !(matches && matchIfSame(rows, row))) {
                sift(rows, row, kept, new Edit.Copy(rows, row, true), places.apply(row), out);
            }
        }
    }

    private Store rowsOf(Batch edits, Set<Integer> unfit) {
        StoreEditor editor = table.shape().newStore();
        for (int i = 0; i < edits.size(); i++) {
            if (Destination.hasRow(edits.edit(i)) && !unfit.contains(i)) {
                table.append(edits.edit(i), editor);
            }
        }
        KeyedEditor.construct(table.shape(), table.key(), editor, IntStream.range(0, editor.nextRow()));
        return editor.toStore();
    }

    private IntPredicate keptRowsOf(@Nullable Store rows) {
        Sieve sieve = table.sieve();
        return sieve == null || rows == null ? row -> true : sieve.keptRowsOf(rows);
    }

    /** The usual case: the first time that the source has a row's key, and with the base's values. */
    private boolean matchIfSame(Store rows, int row) {
        int holder = holderOf(rows, row);
        boolean isSame = holder >= 0
                && !same.get(holder)
                && !passedOn.get(holder)
                && AcrossStores.isSameRow(base, holder, rows, row);
        if (isSame) {
            same.set(holder);
        }
        return isSame;
    }

    private void sift(Store rows, int row, IntPredicate kept, Edit edit, Object place, Batch out) {
        int holder = matches ? holderOf(rows, row) : -1;
        if (holder < 0) {
            out.add(edit, place);
        } else if (edit.inserts() && same.get(holder)) {
            throw new Applier.KeyTaken(place);
        } else if (kept.test(row)
                && !(edit.inserts() && passedOn.get(holder))
                && AcrossStores.isSameRow(base, holder, rows, row)) {
            same.set(holder);
            if (passedOn.get(holder)) {
                passedOn.clear(holder);
                out.add(new Edit.Delete(keyOf(holder)), place);
            }
        } else {
            // The match stays in case the edit is refused. A row that is not kept leaves nothing to overrule it.
            same.set(holder, same.get(holder) && kept.test(row));
            passedOn.set(holder);
            out.add(edit, place);
        }
    }

    /** Forgets the match of the row that a delete or a partial update means. For an update, the replacement must have that row. */
    private void beforeKeyedEdit(Edit edit, Batch out) {
        if (edit instanceof Edit.Delete delete) {
            int holder = holderOf(delete.key());
            if (holder >= 0) {
                same.clear(holder);
            }
        } else if (edit instanceof Edit.Update update) {
            int holder = holderOf(update.key());
            if (changesKey(update)) {
                matches = false;
                same.stream().filter(row -> !passedOn.get(row)).forEach(row -> out.add(copyOf(row), PLACE));
                same.clear();
            } else if (holder >= 0) {
                if (same.get(holder) && !passedOn.get(holder)) {
                    out.add(copyOf(holder), PLACE);
                }
                same.clear(holder);
                passedOn.set(holder);
            }
        }
    }

    private boolean changesKey(Edit.Update update) {
        return IntStream.range(0, tuple.length).anyMatch(part -> {
            int column = table.key().get(part).position();
            return update.given().get(column)
                    && !Objects.equals(update.cells()[column], update.key().get(part));
        });
    }

    private Edit copyOf(int baseRow) {
        return new Edit.Copy(base, baseRow, false);
    }

    /**
     * Returns the edits that make the base equal to the source, given the rows that passed on. Returns null if the base
     * is empty, or the edits are too many for one commit.
     */
    @Nullable
    Batch differences(Store passed) {
        if (base.liveRows() == 0) {
            return null;
        }
        BitSet present = (BitSet) same.clone();
        BitSet changed = new BitSet();
        passed.liveRowIds().forEach(row -> {
            int holder = holderOf(passed, row);
            changed.set(row, holder < 0 || !AcrossStores.isSameRow(base, holder, passed, row));
            if (holder >= 0) {
                present.set(holder);
            }
        });
        long bytes = AcrossStores.weightOf(passed) / Math.max(1, passed.liveRows()) * changed.cardinality();
        long edits = (long) base.liveRows() - present.cardinality() + changed.cardinality();
        if (edits > Batch.MOST_EDITS || bytes > Batch.MOST_BYTES) {
            return null;
        }
        Batch differences = new Batch();
        for (int row : base.liveRowIds().filter(row -> !present.get(row)).toArray()) {
            if (!index.key().read(base, row, tuple)) {
                return null; // A row from before the table was followed may have no key to delete it by.
            }
            differences.add(new Edit.Delete(keyOf(row)), PLACE);
        }
        changed.stream().forEach(row -> differences.add(new Edit.Copy(passed, row, false), PLACE));
        return differences;
    }

    /** Returns copies of the matched rows that did not pass on, with which those that did are all the source's. */
    Iterable<Edit> matchedRows(Store passed) {
        if (!same.isEmpty()) {
            passed.liveRowIds()
                    .map(row -> holderOf(passed, row))
                    .filter(holder -> holder >= 0)
                    .forEach(same::clear);
        }
        return () -> same.stream().mapToObj(this::copyOf).iterator();
    }

    private int holderOf(Store rows, int row) {
        for (int part = 0; part < tuple.length; part++) {
            StoredColumn column = index.key().column(part);
            ColumnData cells = column.in(rows);
            if (cells.isNull(row)) {
                return -1;
            }
            tuple[part] = AcrossStores.keyIn(column.in(base), cells, row);
        }
        return index.find(base, tuple);
    }

    private int holderOf(List<?> key) {
        try {
            return index.findValues(base, key.toArray());
        } catch (ColqlException unfit) {
            return -1; // The replacement refuses the edit, or finds no row for it.
        }
    }

    private List<?> keyOf(int baseRow) {
        List<Object> key = new ArrayList<>();
        for (StoredColumn column : table.key()) {
            key.add(column.toComponent(Objects.requireNonNull(column.codec().read(column.in(base), baseRow))));
        }
        return key;
    }
}
