package io.colql.internal.write;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.query.QueryContext;
import io.colql.internal.query.Scope;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Draft;
import io.colql.internal.version.Reload;
import io.colql.internal.version.Version;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A chain of unpublished versions, one for each statement. Its thread holds the table's lock. */
public final class OpenTransaction<T> implements WriteScope<T> {
    private final Scope<T> table;
    private final long rebuildBudgetBytes;
    private final Thread owner = Thread.currentThread();
    /** Null once the transaction has ended, so that a leaked one pins nothing. */
    private @Nullable Version latest;

    private @Nullable Throwable failure;
    private boolean inStatement;

    public OpenTransaction(Scope<T> table, Version base, long rebuildBudgetBytes) {
        this.table = table;
        this.latest = base;
        this.rebuildBudgetBytes = rebuildBudgetBytes;
    }

    @Override
    public Shape<T> shape() {
        return table.shape();
    }

    @Override
    public QueryContext context() {
        return table.context();
    }

    @Override
    public Version version() {
        if (!owner.equals(Thread.currentThread())) {
            throw refusal(ErrorCode.TRANSACTION_EXPIRED, "a transaction belongs to the thread that began it", null);
        }
        if (latest == null) {
            throw refusal(
                    ErrorCode.TRANSACTION_EXPIRED, "a transaction and its queries end with its write(...) call", null);
        }
        if (failure != null) {
            throw refusal(
                    ErrorCode.TRANSACTION_FAILED,
                    "an earlier operation of this transaction failed, so it is rolled back",
                    failure);
        }
        return latest;
    }

    @Override
    public void checkOpen() {
        version();
    }

    @Override
    public <R> R attempt(Supplier<R> operation) {
        try {
            return operation.get();
        } catch (Throwable thrown) {
            if (failure == null && owner.equals(Thread.currentThread())) {
                failure = thrown;
            }
            throw thrown;
        }
    }

    @Override
    public boolean isCurrent() {
        return false;
    }

    @Override
    public boolean isCommitted() {
        return false;
    }

    @Override
    public <R> R write(Function<Draft, R> statement) {
        return guarded(base -> {
            Draft draft = new Draft(shape(), base);
            R result = statement.apply(draft);
            latest = draft.finish();
            return result;
        });
    }

    @Override
    public long replaceStore(Supplier<Store> loader) {
        return advance(base -> new Reload(shape(), loader.get(), rebuildBudgetBytes).after(base))
                .liveRows();
    }

    /** Runs a statement that makes the next version by itself, and returns that version. */
    public Version advance(UnaryOperator<Version> statement) {
        return guarded(base -> {
            Version next = statement.apply(base);
            latest = next;
            return next;
        });
    }

    private <R> R guarded(Function<Version, R> statement) {
        Version base = version();
        if (inStatement) {
            ColqlException reentrant = reentrantWrite(shape().table());
            failure = reentrant;
            throw reentrant;
        }
        inStatement = true;
        try {
            return statement.apply(base);
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            inStatement = false;
        }
    }

    public void end() {
        latest = null;
    }

    public static ColqlException reentrantWrite(String table) {
        String detail = "cannot write from inside a write to the same table; within write(tx -> ...) use tx, "
                + "and keep writes out of the functions and iterables given to a write";
        return new ColqlException(ErrorCode.REENTRANT_WRITE, table, null, detail, null);
    }

    private ColqlException refusal(ErrorCode code, String detail, @Nullable Throwable cause) {
        return new ColqlException(code, shape().table(), null, detail, cause);
    }
}
