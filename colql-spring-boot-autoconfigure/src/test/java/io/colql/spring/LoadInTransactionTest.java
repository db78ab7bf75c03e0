package io.colql.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.source.Jdbc;
import io.colql.source.Source;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs what docs/databases.md says of a load inside a transaction, on Boot's own pool and transaction manager. */
class LoadInTransactionTest {
    record Item(int id) {}

    private final ColTable<Item> items = ColTable.of(Item.class);

    @Test
    void theDataSourceChoosesWhetherUncommittedRowsAreSeen() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class, DataSourceTransactionManagerAutoConfiguration.class))
                .run(context -> {
                    DataSource dataSource = context.getBean(DataSource.class);
                    JdbcTemplate jdbc = new JdbcTemplate(dataSource);
                    jdbc.execute("create table items as select 1 as id");

                    Source committed = Jdbc.from(dataSource, "select * from items");
                    Source joined = Jdbc.from(new TransactionAwareDataSourceProxy(dataSource), "select * from items");

                    TransactionTemplate transaction =
                            new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
                    transaction.executeWithoutResult(status -> {
                        jdbc.update("insert into items values (2)");
                        assertThat(committed.replaceRowsOf(items)).isEqualTo(1);
                        assertThat(joined.replaceRowsOf(items)).isEqualTo(2);
                        status.setRollbackOnly();
                    });
                    assertThat(items.size()).as("a rollback leaves the table").isEqualTo(2);
                    assertThat(joined.replaceRowsOf(items))
                            .as("the load committed nothing")
                            .isEqualTo(1);

                    transaction.executeWithoutResult(status -> {
                        jdbc.update("insert into items values (3)");
                        joined.replaceRowsOf(items);
                    });
                    assertThat(committed.replaceRowsOf(items))
                            .as("the load rolled nothing back")
                            .isEqualTo(2);
                });
    }
}
