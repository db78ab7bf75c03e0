package io.colql.internal.spring.transaction;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PostUpdate;
import jakarta.persistence.Table;
import jakarta.persistence.Transient;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.JpaVendorAdapter;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;

/** The same tests with entities, whose updates wait for the commit. */
abstract class JpaCommitOrder extends CommitOrderTest {
    @Entity
    @Table(name = "counters")
    public static class CounterEntity {
        @Id
        int id;

        int hits;

        @Transient
        Runnable onUpdate = () -> {};

        @PostUpdate
        void updated() {
            onUpdate.run();
        }
    }

    private EntityManagerFactory entities;

    abstract JpaVendorAdapter provider();

    @Override
    PlatformTransactionManager newManager() {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(database);
        factory.setJpaVendorAdapter(provider());
        factory.setManagedTypes(PersistenceManagedTypes.of(CounterEntity.class.getName()));
        factory.setJpaPropertyMap(Map.of(
                "eclipselink.weaving",
                "false",
                "eclipselink.logging.level",
                "off",
                "jakarta.persistence.sharedCache.mode",
                "NONE"));
        factory.afterPropertiesSet();
        entities = factory.getObject();
        return new JpaTransactionManager(entities);
    }

    @AfterEach
    void closeEntities() {
        entities.close();
    }

    CounterEntity entity(int id) {
        return EntityManagerFactoryUtils.getTransactionalEntityManager(entities).find(CounterEntity.class, id);
    }

    @Override
    void set(int id, int hits) {
        entity(id).hits = hits;
    }
}
