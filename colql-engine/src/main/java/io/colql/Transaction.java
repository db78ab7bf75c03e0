package io.colql;

import io.colql.internal.write.WriteScope;

/**
 * Several writes that show together or not at all, inside {@link ColTable#write}. Reads through it see its writes.
 *
 * <p>An operation on it or its queries that fails dooms it even if the exception is caught: later use, and the commit,
 * fail with {@code TRANSACTION_FAILED}. It belongs to the thread that began it, and it and its queries, streams and
 * iterators fail with {@code TRANSACTION_EXPIRED} once it has ended.
 *
 * @param <T> the rows
 */
public final class Transaction<T> extends MutableTable<T> {
    Transaction(WriteScope<T> target) {
        super(target);
    }
}
