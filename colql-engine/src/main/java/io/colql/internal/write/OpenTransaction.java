package io.colql.internal.write;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.version.Version;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets the caller's code run statements and queries on a draft, and refuses what would break its atomicity. */
final class OpenTransaction<T> implements WriteScope<T> {
    private final Context<T> context;
    private final Thread owner = Thread.currentThread();

    /** Null once the transaction has ended, so that a leaked one pins nothing. */
    private @Nullable Draft draft;

    private @Nullable Throwable failure;
    private boolean inStatement;

    OpenTransaction(Context<T> context, Draft draft) {
        this.context = context;
        this.draft = draft;
    }

    /** Runs the caller's code, and throws if that did, or if it went on after a failure. */
    <R extends @Nullable Object> R run(Function<? super WriteScope<T>, R> body) {
        try {
            R result = body.apply(this);
            checkOpen();
            return result;
        } finally {
            draft = null;
        }
    }

    @Override
    public long execute(Statement statement) {
        Draft open = openDraft();
        if (inStatement) {
            throw reentrantWrite(shape().table());
        }
        long rows;
        try {
            inStatement = true;
            rows = open.run(statement);
        } finally {
            inStatement = false;
        }
        Writer.report(statement, rows);
        return rows;
    }

    @Override
    public long replaceRows(Consumer<StoreEditor> loader) {
        return execute(open -> open.reload(Reload.of(context, loader)));
    }

    @Override
    public void failed(Throwable thrown) {
        if (failure == null && owner.equals(Thread.currentThread())) {
            failure = thrown;
        }
    }

    private Draft openDraft() {
        if (!owner.equals(Thread.currentThread())) {
            throw refusal(ErrorCode.TRANSACTION_EXPIRED, "a transaction belongs to the thread that began it", null);
        }
        if (draft == null) {
            throw refusal(
                    ErrorCode.TRANSACTION_EXPIRED, "a transaction and its queries end with its write(...) call", null);
        }
        if (failure != null) {
            throw refusal(
                    ErrorCode.TRANSACTION_FAILED,
                    "an earlier operation of this transaction failed, so it is rolled back",
                    failure);
        }
        return draft;
    }

    @Override
    public void checkOpen() {
        openDraft();
    }

    @Override
    public Version version() {
        return openDraft().version();
    }

    @Override
    public Context<T> context() {
        return context;
    }

    @Override
    public boolean isCurrent() {
        return false;
    }

    @Override
    public boolean isCommitted() {
        return false;
    }

    static ColqlException reentrantWrite(String table) {
        String detail = "cannot write from inside a write to the same table; within write(tx -> ...) use tx, "
                + "and keep writes out of the functions and iterables given to a write";
        return new ColqlException(ErrorCode.REENTRANT_WRITE, table, null, detail, null);
    }

    private ColqlException refusal(ErrorCode code, String detail, @Nullable Throwable cause) {
        return new ColqlException(code, shape().table(), null, detail, cause);
    }
}
