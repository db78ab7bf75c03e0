package io.colql.internal.live;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Scope;
import io.colql.internal.execute.VersionSet;
import io.colql.internal.filter.Equality;
import io.colql.internal.operand.SortKey;
import io.colql.internal.track.Footprint;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Writer;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out what each write, in order, did to a query's result. While the query fails it has no result to change. */
public final class Watch<T> {
    private final Scope<T> table;
    private final QuerySpec<T> query;
    private final Footprint footprint;

    /** Whether the last write gave no result, so that the next must start again. */
    private boolean missed;

    private boolean failureWasTold;

    /** That of the version after the last commit. */
    private long sequence;

    /** The last result of a query in which rows can push each other out, and the epoch that its ids belong to. */
    private int[] window = IntArrays.EMPTY_ARRAY;

    private long epoch = -1;

    public Watch(Scope<T> table, QuerySpec<T> query) {
        this.table = table;
        this.query = query;
        this.footprint = Footprint.of(table, query, List.of()).withAllColumns();
    }

    List<Writer<?>> tables() {
        return footprint.tables();
    }

    /** Returns conditions such that a commit to its own table concerns it only in rows that meet, or met, each. */
    List<Equality> equalities() {
        List<Object> reached = new ArrayList<>();
        query.forEachOperand(operand -> operand.forEachTable(reached::add));
        // A failed callback may work again after any commit, and an anchor's place depends on rows outside the result.
        return query.callbacks().isEmpty() && query.anchor() == null && !reached.contains(table)
                ? Equality.requiredBy(query.criterion())
                : List.of();
    }

    /** Returns the changes, or the query's failure; or null if it still fails. */
    public @Nullable RowChanges<T> next(Notice notice) {
        Commit commit = notice.commit();
        boolean wasTidied = commit.before().sequence() != sequence;
        sequence = commit.after().sequence();
        // Tidying is no commit, yet it takes away the deleted row that a place among ties may have come from.
        boolean mayHaveMoved = wasTidied && query.needsPlaceIn(commit.before());
        return tryChangesOf(missed || mayHaveMoved ? notice.asReset() : notice);
    }

    private @Nullable RowChanges<T> tryChangesOf(Notice notice) {
        missed = true;
        try {
            RowChanges<T> rows = changesOf(notice);
            missed = false;
            failureWasTold = false;
            return rows;
        } catch (Throwable thrown) {
            if (!notice.commit().isReset()) {
                // It may be only the version before that fails.
                return tryChangesOf(notice.asReset());
            }
            boolean isNews = !failureWasTold;
            failureWasTold = true;
            return isNews ? RowChanges.failed(query.shape(), notice.commit(), failureOf(thrown)) : null;
        }
    }

    /** A callback may also throw an error, or a checked exception from another language. */
    private RuntimeException failureOf(Throwable thrown) {
        if (thrown instanceof RuntimeException failure) {
            return failure;
        }
        ErrorCode code = thrown instanceof VirtualMachineError ? ErrorCode.LIMIT_EXCEEDED : ErrorCode.INVALID_QUERY;
        String detail = "the watched query threw " + thrown.getClass().getName();
        return new ColqlException(code, query.shape().table(), null, detail, thrown);
    }

    private RowChanges<T> changesOf(Notice notice) {
        Commit commit = notice.commit();
        VersionSet after = new VersionSet(notice.tables().after());
        int[] none = IntArrays.EMPTY_ARRAY;
        if (commit.isReset()) {
            return new RowChanges<>(query.shape(), commit, none, none, resultIn(after), null);
        }
        VersionSet before = new VersionSet(notice.tables().before());
        int[] affected = notice.rows() != null ? notice.rows() : footprint.affectedRows(notice.tables(), before, after);
        if (affected != null && query.anchor() == null) {
            int[] was = before.matchesAmong(table, query, affected);
            int[] is = after.matchesAmong(table, query, affected);
            if (query.keepsAllMatches()) {
                return between(commit, was, is);
            }
            if (liesBehindWindow(was, before) && liesBehindWindow(is, after)) {
                return between(commit, none, none);
            }
        }
        int[] was = knowsWindowIn(before) ? window : resultIn(before);
        return between(commit, was, resultIn(after));
    }

    private RowChanges<T> between(Commit commit, int[] was, int[] is) {
        return RowChanges.between(query.shape(), commit, was, is, row -> footprint.differs(commit, row));
    }

    private int[] resultIn(VersionSet versions) {
        int[] rows = versions.select(table, query).rows();
        if (!query.keepsAllMatches() && query.anchor() == null) {
            window = rows;
            epoch = versions.of(table).epoch();
        }
        return rows;
    }

    private boolean knowsWindowIn(VersionSet versions) {
        return epoch == versions.of(table).epoch();
    }

    /** Returns whether some matches all come after the last row of a window that is full, and so cannot change it. */
    private boolean liesBehindWindow(int[] matches, VersionSet versions) {
        if (matches.length == 0) {
            return true;
        }
        if (!knowsWindowIn(versions)
                || window.length == 0
                || window.length < query.window().limit()) {
            return false;
        }
        int last = window[window.length - 1];
        if (Arrays.binarySearch(matches, last) >= 0) {
            return false;
        }
        int[] rows = Arrays.copyOf(matches, matches.length + 1);
        rows[matches.length] = last;
        Arrays.sort(rows);
        return (query.order().isEmpty()
                                ? rows
                                : SortKey.open(query.order(), versions.evaluatorOf(table))
                                        .first(rows, 1))
                        [0]
                == last;
    }
}
