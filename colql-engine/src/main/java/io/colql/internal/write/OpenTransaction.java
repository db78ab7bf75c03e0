package io.colql.internal.write;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.execute.Scope;
import io.colql.internal.report.LockWait;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Arguments;
import io.colql.internal.version.Version;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets the caller's code run statements and queries on the drafts of a write, and refuses what would break its atomicity. */
public final class OpenTransaction {
    private final List<? extends Writer<?>> writers;
    private final @Nullable TableScope<?>[] tables;
    private final boolean joinsTables;
    private final Thread owner = Thread.currentThread();

    /** Null once the transaction has ended, so that a leaked one pins nothing. */
    private @Nullable Write write;

    private @Nullable Throwable failure;

    /** @param joinsTables whether a look-up into one of its tables sees the transaction's writes */
    OpenTransaction(List<? extends Writer<?>> writers, Write write, boolean joinsTables) {
        this.writers = writers;
        this.tables = new TableScope<?>[writers.size()];
        this.write = write;
        this.joinsTables = joinsTables;
    }

    /** Runs the caller's code, and throws if that did, or if it went on after a failure. */
    <R extends @Nullable Object> R run(Function<OpenTransaction, R> body) {
        try {
            R result = body.apply(this);
            checkUsable();
            return result;
        } finally {
            write = null;
        }
    }

    /** Returns the transaction's side of one of its tables. */
    @SuppressWarnings("unchecked") // Each table stands at its writer's place.
    public <T> WriteScope<T> scopeOf(@Nullable Writer<T> given) {
        try {
            Writer<T> writer = Arguments.present(given, "table");
            int place = writers.indexOf(writer);
            openWrite(Math.max(0, place));
            if (place < 0) {
                String detail = "the write lacks this table; name it in Tables.write too";
                throw new ColqlException(
                        ErrorCode.INVALID_ARGUMENT, writer.shape().table(), null, detail, null);
            }
            TableScope<T> table = (TableScope<T>) tables[place];
            if (table == null) {
                table = new TableScope<>(writer.context(), place);
                tables[place] = table;
            }
            return table;
        } catch (ColqlException refusal) {
            doom(refusal);
            throw refusal;
        }
    }

    private void doom(Throwable thrown) {
        if (failure == null && owner.equals(Thread.currentThread())) {
            failure = thrown;
        }
    }

    private void checkUsable() {
        openWrite(0);
    }

    private Write openWrite(int place) {
        if (!owner.equals(Thread.currentThread())) {
            throw refusal(
                    place, ErrorCode.TRANSACTION_EXPIRED, "a transaction belongs to the thread that began it", null);
        }
        if (write == null) {
            String detail = "a transaction and its queries end with its write(...) call";
            throw refusal(place, ErrorCode.TRANSACTION_EXPIRED, detail, null);
        }
        if (failure != null) {
            String detail = "an earlier operation of this transaction failed, so it is rolled back";
            throw refusal(place, ErrorCode.TRANSACTION_FAILED, detail, failure);
        }
        return write;
    }

    private ColqlException refusal(int place, ErrorCode code, String detail, @Nullable Throwable cause) {
        return new ColqlException(code, writers.get(place).shape().table(), null, detail, cause);
    }

    static ColqlException reentrantWrite(String table) {
        String detail = "cannot write from inside a write to the same table; within write(tx -> ...) use tx, "
                + "and keep writes out of the functions and iterables given to a write";
        return new ColqlException(ErrorCode.REENTRANT_WRITE, table, null, detail, null);
    }

    private final class TableScope<T> implements WriteScope<T> {
        private final Context<T> context;
        private final int place;
        private boolean inStatement;

        TableScope(Context<T> context, int place) {
            this.context = context;
            this.place = place;
        }

        @Override
        public long execute(Statement statement) {
            Draft draft = openWrite(place).draft(place);
            if (inStatement) {
                throw reentrantWrite(shape().table());
            }
            long rows;
            try {
                inStatement = true;
                rows = draft.run(statement);
            } finally {
                inStatement = false;
            }
            Writer.report(statement, rows, LockWait.NONE);
            return rows;
        }

        @Override
        public long replaceRows(Consumer<StoreEditor> loader) {
            return execute(draft -> draft.reload(Reload.of(context, loader)));
        }

        @Override
        public void failed(Throwable thrown) {
            doom(thrown);
        }

        @Override
        public void checkOpen() {
            openWrite(place);
        }

        @Override
        public Version version() {
            return openWrite(place).draft(place).version();
        }

        @Override
        public Scope<?> view(Scope<?> other) {
            return joinsTables && other instanceof Writer<?> writer && writers.contains(writer)
                    ? scopeOf(writer)
                    : other;
        }

        @Override
        public Context<T> context() {
            return context;
        }

        @Override
        public boolean mayAskForRebuilds() {
            return false;
        }

        @Override
        public boolean isCommitted() {
            return false;
        }
    }
}
