package io.colql.internal.spring.transaction;

import java.sql.SQLException;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs one source's loads, in a transaction once that has turned out to help. Not every source gets one: some write, or
 * have to load while the database is down.
 */
final class Reads implements ToLongFunction<LongSupplier> {
    private final BeanFactory beans;
    private volatile boolean needsTransaction;

    private Reads(BeanFactory beans) {
        this.beans = beans;
    }

    static ToLongFunction<LongSupplier> of(BeanFactory beans) {
        return new Reads(beans);
    }

    @Override
    public long applyAsLong(LongSupplier load) {
        if (!needsTransaction) {
            try {
                return load.getAsLong();
            } catch (RuntimeException e) {
                // A repository refuses to stream. One that was generated ahead of time gives a closed result instead.
                boolean fromDatabase = e instanceof DataAccessException
                        || NestedExceptionUtils.getRootCause(e) instanceof SQLException;
                if (!fromDatabase
                        || beans.getBeanProvider(PlatformTransactionManager.class)
                                        .getIfUnique()
                                == null) {
                    throw e;
                }
            }
        }
        TransactionTemplate transaction = new TransactionTemplate(beans.getBean(PlatformTransactionManager.class));
        transaction.setReadOnly(true);
        long rows = Objects.requireNonNull(transaction.execute(status -> load.getAsLong()));
        needsTransaction = true;
        return rows;
    }
}
