package io.colql.internal.spring.transaction;

import java.util.function.LongSupplier;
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

    /** Runs a load, in a read-only transaction if it turns out to need one. */
    public static long read(BeanFactory beans, LongSupplier load) {
        return PRESENT ? Reads.run(beans, load) : load.getAsLong();
    }
}
