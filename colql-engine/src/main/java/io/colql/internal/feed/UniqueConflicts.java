package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses few edits of a batch to refuse, so that no two rows end with the same value in a unique index.
 *
 * <p>It keeps the unique values that each row had after each of its edits. Where two rows end with one value, the last
 * edit of one is refused, and that row falls back to its values before, which may conflict in turn.
 */
final class UniqueConflicts {
    /** A value in one of the indexes. */
    private record Value(HashIndex index, LongList tuple) {}

    /** A row's values after an edit, or before the batch if {@code previous} is null. */
    private record State(
            int edit, List<Value> values, @Nullable State previous) {}

    private final Version before;
    private final List<HashIndex> indexes;
    private final Map<Integer, State> states = new LinkedHashMap<>();
    private final Map<Value, Integer> holders = new HashMap<>();
    private final Set<Value> wanted = new HashSet<>();

    UniqueConflicts(Version before, HashIndex keyIndex) {
        this.before = before;
        this.indexes = new ArrayList<>(before.uniqueIndexes());
        indexes.remove(keyIndex);
    }

    /** Notes a row as an edit has left it. */
    void note(int edit, Store store, int row) {
        State last = states.computeIfAbsent(row, unused -> new State(-1, valuesOf(before.store(), row), null));
        if (last.edit() != edit) {
            states.put(row, new State(edit, valuesOf(store, row), last));
        }
    }

    private List<Value> valuesOf(Store store, int row) {
        List<Value> values = new ArrayList<>();
        for (HashIndex index : indexes) {
            long[] tuple = new long[index.key().width()];
            if (row < store.rowLimit() && store.isLive(row) && index.key().read(store, row, tuple)) {
                values.add(new Value(index, LongArrayList.wrap(tuple)));
            }
        }
        return values;
    }

    Map<Integer, Exception> editsToRefuse() {
        states.values().forEach(state -> wanted.addAll(state.values()));
        Map<Integer, Exception> refused = new HashMap<>();
        Deque<Integer> waiting = new ArrayDeque<>(states.keySet());
        while (!waiting.isEmpty()) {
            int row = waiting.remove();
            for (Value value : stateOf(row).values()) {
                int loser = loserOf(value, row);
                if (loser >= 0) {
                    State lost = stateOf(loser);
                    lost.values().forEach(held -> holders.remove(held, loser));
                    states.put(loser, lost.previous());
                    refused.put(lost.edit(), duplicateIn(value.index()));
                    waiting.add(loser);
                }
                if (loser == row) {
                    break;
                }
                holders.put(value, row);
            }
        }
        return refused;
    }

    /** Returns the row that must give way if this one claims a value, or -1 if the value is free. */
    private int loserOf(Value value, int row) {
        int owner = value.index().find(before.store(), value.tuple().toLongArray());
        if (owner >= 0 && !states.containsKey(owner)) {
            return row;
        }
        int rival = holders.getOrDefault(value, row);
        if (rival == row) {
            return -1;
        } else if (owner == row || owner == rival) {
            return owner == row ? rival : row;
        } else if (fallsOnAnother(row) != fallsOnAnother(rival)) {
            return fallsOnAnother(row) ? rival : row;
        }
        return stateOf(row).edit() > stateOf(rival).edit() ? row : rival;
    }

    /** Returns whether refusing a row's last edit would undo another row's too, as in a swap. */
    private boolean fallsOnAnother(int row) {
        State state = stateOf(row);
        State previous = state.previous();
        return previous != null
                && previous.values().stream()
                        .anyMatch(value ->
                                wanted.contains(value) && !state.values().contains(value));
    }

    private State stateOf(int row) {
        return Objects.requireNonNull(states.get(row));
    }

    private static ColqlException duplicateIn(HashIndex index) {
        String table = index.handle().definition().table();
        return new ColqlException(
                ErrorCode.DUPLICATE_KEY, table, index.key().name(), "expected a unique value, got a second row", null);
    }
}
