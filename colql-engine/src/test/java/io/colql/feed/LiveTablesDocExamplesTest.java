package io.colql.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.source.Jdbc;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

/** The examples of docs/live-tables.md. Those that need a server are only compiled here. */
class LiveTablesDocExamplesTest {
    record Product(@PrimaryKey long id, String name, int stock) {}

    static Follower followPostgres(DataSource dataSource) throws Exception {
        ColTable<Product> products = ColTable.of(Product.class);
        Follower follower = Follower.start(products, PostgresFeed.of(dataSource, "shop.products"));
        follower.catchUp().get(1, TimeUnit.MINUTES);
        return follower;
    }

    static Feed polling(DataSource dataSource) {
        Jdbc all = Jdbc.from(dataSource, "select * from customers");
        Feed feed = PollingFeed.of(all, "select * from customers where updated_at >= ?", "updated_at")
                .deletedColumn("deleted")
                .overlap(Duration.ofMinutes(1));
        return feed;
    }

    @Test
    void aFeedOfYourOwn() {
        List<Product> journal = new CopyOnWriteArrayList<>(List.of(new Product(1, "Kettle", 3)));
        Feed feed = sink -> {
            String position = sink.position();
            int next = position == null ? 0 : Integer.parseInt(position);
            if (position == null) {
                sink.beginReload();
                sink.finishReload("0");
            }
            while (sink.isOpen()) {
                long mark = sink.mark();
                for (int end = journal.size(); next < end; ) {
                    sink.at("entry " + next);
                    sink.upsert(journal.get(next++));
                    sink.commit(String.valueOf(next));
                }
                sink.caughtUp(mark);
                sink.pause(Duration.ofSeconds(1));
            }
        };

        ColTable<Product> products = ColTable.of(Product.class);
        try (Follower follower = Follower.start(products, feed)) {
            journal.add(new Product(1, "Kettle", 2));
            Await.done(follower.catchUp());
            assertThat(products.query().list()).containsExactly(new Product(1, "Kettle", 2));
        }
    }

    @Test
    void anotherDatabaseIsRefusedAtOnceWithoutShowingItsUrl() {
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:shop;PASSWORD=secret");

        assertThatThrownBy(() -> PostgresFeed.of(h2, "products"))
                .hasMessageContaining("must start with jdbc:postgresql:")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> PostgresFeed.of("postgres://shop", new Properties(), "products"))
                .hasMessageContaining("must start with jdbc:postgresql:");
    }
}
