package io.colql.internal.spring.transaction;

import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;

/** What ColQL does with Spring's transactions, and without them if spring-tx is missing. */
public final class Transactions {
    private static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionTemplate", Transactions.class.getClassLoader());

    private Transactions() {}

    /** Runs a write once this thread's transaction has committed, or at once if there is none. */
    public static void afterCommit(Runnable write) {
        if (!PRESENT || !AfterCommit.register(write)) {
            write.run();
        }
    }

    /** Returns what runs one source's loads, in a read-only transaction if they turn out to need one. */
    public static ToLongFunction<LongSupplier> reader(BeanFactory beans) {
        return PRESENT ? Reads.of(beans) : LongSupplier::getAsLong;
    }
}
