package io.colql.internal.spring.transaction;

import io.colql.ColTable;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;

/** What ColQL does with Spring's transactions, and without them if spring-tx is missing. */
public final class Transactions {
    private static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionTemplate", Transactions.class.getClassLoader());

    private Transactions() {}

    /** Runs a write once this thread's transaction has committed, or now if there is none, in its turn. */
    public static void afterCommit(WriteOrder order, ColTable<?> table, Runnable write) {
        if (!PRESENT || !AfterCommit.register(order, table, write)) {
            order.new Place().write(Set.of(table), write);
        }
    }

    /** Returns what runs one source's loads, in a read-only transaction if they turn out to need one. */
    public static ToLongFunction<LongSupplier> reader(BeanFactory beans) {
        return PRESENT ? Reads.of(beans) : LongSupplier::getAsLong;
    }
}
