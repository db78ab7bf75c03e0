package io.colql.internal.spring.transaction;

import jakarta.persistence.EntityManager;
import jakarta.transaction.Synchronization;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.SimpleConnectionHandle;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.ResourceHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * JPA sends its updates, and so takes its row locks, inside the commit, where Spring has no callback. Hibernate has one
 * of its own, which leaves the flush as it is. Other providers are asked to flush early.
 */
final class JpaFlush {
    private static final boolean HIBERNATE =
            ClassUtils.isPresent("org.hibernate.Session", JpaFlush.class.getClassLoader());

    private JpaFlush() {}

    /** Has Hibernate run an action between its last flush and its commit. Returns false if it is not in use. */
    static boolean afterLast(Runnable action) {
        List<EntityManager> sessions = joined().filter(JpaFlush::isHibernate).toList();
        sessions.forEach(session -> Hibernate.afterLastFlush(session, action));
        return !sessions.isEmpty();
    }

    static void flushOtherProviders() {
        try {
            joined().filter(manager -> !isHibernate(manager)).toList().forEach(EntityManager::flush);
        } catch (RuntimeException e) {
            throw DataAccessUtils.translateIfNecessary(
                    e, EntityManagerFactoryUtils::convertJpaAccessExceptionIfPossible);
        }
    }

    /**
     * Returns whether the thread holds only Hibernate's sessions and the connections that they lend out. Otherwise the
     * transaction that commits may be another manager's, inside Hibernate's.
     */
    static boolean isOnlyResource() {
        return resources().stream()
                .filter(ResourceHolder.class::isInstance)
                .allMatch(
                        resource -> (resource instanceof EntityManagerHolder jpa && isHibernate(jpa.getEntityManager()))
                                || (resource instanceof ConnectionHolder jdbc
                                        && !(jdbc.getConnectionHandle() instanceof SimpleConnectionHandle)));
    }

    private static Collection<Object> resources() {
        return TransactionSynchronizationManager.getResourceMap().values();
    }

    private static Stream<EntityManager> joined() {
        return resources().stream()
                .filter(EntityManagerHolder.class::isInstance)
                .map(holder -> ((EntityManagerHolder) holder).getEntityManager())
                .filter(EntityManager::isJoinedToTransaction);
    }

    private static boolean isHibernate(EntityManager manager) {
        return HIBERNATE && Hibernate.owns(manager);
    }

    /** Loaded only if Hibernate is there. */
    private static final class Hibernate {
        static boolean owns(EntityManager manager) {
            return manager.getDelegate() instanceof SharedSessionContractImplementor;
        }

        static void afterLastFlush(EntityManager manager, Runnable action) {
            SharedSessionContractImplementor session = (SharedSessionContractImplementor) manager.getDelegate();
            session.accessTransaction().registerSynchronization(new Synchronization() {
                @Override
                public void beforeCompletion() {
                    action.run();
                }

                @Override
                public void afterCompletion(int status) {}
            });
        }
    }
}
