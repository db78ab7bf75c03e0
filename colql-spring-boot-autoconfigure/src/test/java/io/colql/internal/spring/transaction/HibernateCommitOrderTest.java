package io.colql.internal.spring.transaction;

import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.orm.jpa.JpaVendorAdapter;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

class HibernateCommitOrderTest extends JpaCommitOrder {
    @Override
    JpaVendorAdapter provider() {
        return new HibernateJpaVendorAdapter();
    }

    @Test
    void anEntitysListenerMayAskForTheWriteWhileTheCommitFlushes() {
        race(() -> transact(() -> setWithListener(1)), () -> transact(() -> setWithListener(2)));

        assertBothHold(2, 0);
    }

    private void setWithListener(int hits) {
        entity(1).onUpdate = () -> mirror(1, hits);
        set(1, hits);
    }

    @Test
    void anotherManagersTransactionInsideHibernatesKeepsItsPlace() {
        DelegatingDataSource other = new DelegatingDataSource(database);
        Runnable inner = () -> transact(new DataSourceTransactionManager(other), () -> {
            new JdbcTemplate(other).update("update counters set hits = 1 where id = 1");
            mirror(1, 1);
        });

        race(() -> transact(inner), () -> transact(() -> change(1, 2)));

        assertBothHold(2, 0);
    }
}
