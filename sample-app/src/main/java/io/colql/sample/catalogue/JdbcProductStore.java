package io.colql.sample.catalogue;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.DataClassRowMapper;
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
@Transactional
@Profile("!kafka")
class JdbcProductStore implements ProductStore {
    private final JdbcTemplate database;
    private final boolean polled;

    JdbcProductStore(JdbcTemplate database, Environment environment) {
        this.database = database;
        this.polled = !environment.matchesProfiles("postgres");
    }

    @Override
    public void insert(List<Listing> listings) {
        database.batchUpdate(
                "insert into products (name, price, tags, updated_at, id) values (?, ?, ?, ?, ?)",
                listings.stream().map(JdbcProductStore::parameters).toList());
        insertStock(listings);
    }

    /** Reads the database and not the tables, which may be behind. Its locks make edits take turns. */
    @Override
    public boolean update(UUID id, UnaryOperator<Listing> edit) {
        List<Listing> found = database.query(
                "select * from products where id = ?" + (polled ? " and not deleted" : "") + " for update",
                (row, number) -> listing(id, row),
                id);
        for (Listing present : found) {
            Listing edited = edit.apply(present);
            database.update(
                    "update products set name = ?, price = ?, tags = ?, updated_at = ? where id = ?",
                    parameters(edited));
            database.update("delete from inventory where product_id = ?", id);
            insertStock(List.of(edited));
        }
        return !found.isEmpty();
    }

    /** A poll cannot see a row that is gone, so a polled row is only marked. Replication reports real deletes. */
    @Override
    public void delete(UUID id) {
        String delete = polled ? "update %s set deleted = true where %s = ?" : "delete from %s where %s = ?";
        database.update(delete.formatted("products", "id"), id);
        database.update(delete.formatted("inventory", "product_id"), id);
    }

    private void insertStock(List<Listing> listings) {
        database.batchUpdate(
                "insert into inventory (product_id, store, units, updated_at) values (?, ?, ?, ?)",
                listings.stream()
                        .flatMap(listing -> listing.levels().stream().map(level ->
                                new Object[] {listing.id(), level.store().name(), level.units(), time(listing)}))
                        .toList());
    }

    private Listing listing(UUID id, ResultSet row) throws SQLException {
        List<String> tags = Stream.of((Object[]) row.getArray("tags").getArray())
                .map(String::valueOf)
                .toList();
        List<Stock> levels = database.query(
                "select * from inventory where product_id = ? for update", new DataClassRowMapper<>(Stock.class), id);
        Instant updatedAt = row.getTimestamp("updated_at").toInstant();
        return new Listing(
                id, row.getString("name"), row.getBigDecimal("price"), Product.tidy(tags), updatedAt, levels);
    }

    private static Object[] parameters(Listing listing) {
        String[] tags = listing.tags().toArray(String[]::new);
        return new Object[] {listing.name(), listing.price(), tags, time(listing), listing.id()};
    }

    private static OffsetDateTime time(Listing listing) {
        return listing.updatedAt().atOffset(ZoneOffset.UTC);
    }
}
