package io.colql.sample.catalogue;

import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/**
 * Writes to H2 or PostgreSQL in plain SQL.
 *
 * <p>The times come from this process, whose clock the embedded database shares. To poll a server that several
 * machines write to, take them from the server's clock.
 */
@Repository
@Profile("!kafka")
class JdbcProductStore implements ProductStore {
    private final JdbcTemplate database;
    private final boolean polled;

    JdbcProductStore(JdbcTemplate database, Environment environment) {
        this.database = database;
        this.polled = !environment.matchesProfiles("postgres");
    }

    @Override
    @Transactional
    public void insert(List<Product> products) {
        database.batchUpdate(
                "insert into products (name, price, stock, tags, updated_at, id) values (?, ?, ?, ?, ?, ?)",
                products.stream().map(JdbcProductStore::parameters).toList());
    }

    @Override
    public void update(Product product) {
        database.update(
                "update products set name = ?, price = ?, stock = ?, tags = ?, updated_at = ? where id = ?",
                parameters(product));
    }

    /** A poll cannot see a row that is gone, so a polled row is only marked. Replication reports real deletes. */
    @Override
    public void delete(UUID id) {
        database.update(
                polled
                        ? "update products set deleted = true, updated_at = current_timestamp where id = ?"
                        : "delete from products where id = ?",
                id);
    }

    private static Object[] parameters(Product product) {
        String[] tags = product.tags().toArray(String[]::new);
        OffsetDateTime updatedAt = product.updatedAt().atOffset(ZoneOffset.UTC);
        return new Object[] {product.name(), product.price(), product.stock(), tags, updatedAt, product.id()};
    }
}
