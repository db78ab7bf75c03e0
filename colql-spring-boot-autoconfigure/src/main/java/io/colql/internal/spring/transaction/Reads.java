package io.colql.internal.spring.transaction;

import java.util.Objects;
import java.util.function.LongSupplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Gives a load a transaction once a repository has refused to stream without one. Other sources get none: they may write,
 * or have to load while the database is down.
 */
final class Reads {
    private Reads() {}

    static long run(BeanFactory beans, LongSupplier load) {
        try {
            return load.getAsLong();
        } catch (InvalidDataAccessApiUsageException refusal) {
            PlatformTransactionManager manager =
                    beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique();
            if (manager == null) {
                throw refusal;
            }
            TransactionTemplate transaction = new TransactionTemplate(manager);
            transaction.setReadOnly(true);
            return Objects.requireNonNull(transaction.execute(status -> load.getAsLong()));
        }
    }
}
