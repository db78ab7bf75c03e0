package io.colql.internal.operand;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Allowance;
import io.colql.internal.util.Limits;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Opens the operands of one operation on one store, each of them once. A scan's threads may open more. */
public class Evaluator {
    /** What a computed value takes for each row of the page that it is worked out for. */
    private static final int COMPUTED_ROW_BYTES = 2 * Long.BYTES;

    private final Store store;
    private volatile @Nullable Map<Operand, CellSource> computed;

    /** The version of each table that the operation reads. */
    private final Map<Object, ?> versions;

    private final @Nullable Evaluator parent;
    private @Nullable Allowance allowance;
    private @Nullable Set<Object> notes;
    private @Nullable List<LongAdder> counted;
    private boolean countsUses = true;

    public Evaluator(Store store) {
        this(store, Map.of(), null);
    }

    /** Creates the evaluator of an operation whose operands {@linkplain Operand#forEachTable read other tables}. */
    public static Evaluator across(Store store, Map<Object, ?> versions) {
        return new Evaluator(store, versions, null);
    }

    /** Creates an evaluator of other rows, which sees the same versions of tables as its parent. */
    public Evaluator(Store store, @Nullable Evaluator parent) {
        this(store, parent == null ? Map.of() : parent.versions, parent);
    }

    private Evaluator(Store store, Map<Object, ?> versions, @Nullable Evaluator parent) {
        this.store = store;
        this.versions = versions;
        this.parent = parent;
    }

    /** Returns the version of another table that the operation reads. */
    public final <V> V versionOf(Object table, Class<V> type) {
        return type.cast(Objects.requireNonNull(versions.get(table), "An operand did not name a table that it reads"));
    }

    public final boolean readsOtherTables() {
        return !versions.isEmpty();
    }

    /** Keeps something, once, for the operation's report. */
    public final synchronized void note(Object note) {
        if (parent != null) {
            parent.note(note);
            return;
        }
        notes = notes == null ? new LinkedHashSet<>() : notes;
        notes.add(note);
    }

    /** Adds one to an index's uses, once however often the operation reads it. */
    public final synchronized void countUse(LongAdder uses) {
        if (parent != null) {
            parent.countUse(uses);
            return;
        }
        counted = counted == null ? new ArrayList<>(2) : counted;
        if (countsUses && !counted.contains(uses)) {
            counted.add(uses);
            uses.increment();
        }
    }

    /** Leaves all counters alone from now on, as explaining a query must. */
    public final synchronized void countNoUses() {
        countsUses = false;
    }

    /** Returns, in order, what the operation's evaluators have noted of one type. */
    public final synchronized <N> List<N> notes(Class<N> type) {
        return notes == null
                ? List.of()
                : notes.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Returns the count of the operation's memory. The evaluators of groups may ask from other threads. */
    public final synchronized Allowance allowance() {
        if (allowance == null) {
            allowance = parent == null ? new Allowance() : parent.allowance();
        }
        return allowance;
    }

    public final Store store() {
        return store;
    }

    public CellSource cellsOf(Operand operand) {
        if (operand instanceof StoredColumn column) {
            return column.in(store);
        }
        Map<Operand, CellSource> opened = computed;
        if (opened == null) {
            opened = new ConcurrentHashMap<>();
            computed = opened;
        }
        // Not computeIfAbsent, since an operand opens those that it is made from.
        CellSource cells = opened.get(operand);
        if (cells == null) {
            long pageBytes = (long) COMPUTED_ROW_BYTES * Math.min(store.rowLimit(), Layout.PAGE_ROWS);
            Limits.checkHeap(opened.size() * pageBytes, "computed values", null);
            cells = operand.open(this);
            cells = Objects.requireNonNullElse(opened.putIfAbsent(operand, cells), cells);
        }
        return cells;
    }
}
