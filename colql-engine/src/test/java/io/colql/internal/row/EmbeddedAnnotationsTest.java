package io.colql.internal.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColqlTable;
import io.colql.ColqlType;
import io.colql.ColumnType;
import io.colql.EqualityIndex;
import io.colql.ErrorCode;
import io.colql.ExpireAfter;
import io.colql.IndexDiagnostics;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import io.colql.testing.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class EmbeddedAnnotationsTest {
    record Sku(@PrimaryKey String shop, @PrimaryKey int number) {}

    record Contact(
            @UniqueIndex String email,
            @EqualityIndex String town,
            @SortedIndex(ignoreCase = true) String name) {}

    record Lease(@ExpireAfter("1h") Instant since) {}

    @ColqlTable
    record Customer(@PrimaryKey long id, @EqualityIndex String town) {}

    private static void assertRefused(ErrorCode code, String column, Executable call) {
        assertThat(assertThrows(ColqlException.class, call))
                .extracting(ColqlException::code, ColqlException::column)
                .containsExactly(code, column);
    }

    private static <T extends Record> void assertInvalid(Class<T> type, String column) {
        assertRefused(ErrorCode.INVALID_SCHEMA, column, () -> ColTable.of(type));
    }

    @Test
    void anUpsertGoesByAnEmbeddedKeyAndNotByTheOnlyUniqueIndex() {
        record Item(Sku sku, @UniqueIndex String code) {}
        ColTable<Item> items = ColTable.of(Item.class);
        items.upsert(new Item(new Sku("a", 1), "old"));
        items.upsert(new Item(new Sku("a", 1), "new"));

        assertRefused(ErrorCode.DUPLICATE_KEY, "code", () -> items.upsert(new Item(new Sku("a", 2), "new")));
        assertRefused(ErrorCode.NULL_VALUE, "sku.shop", () -> items.insert(new Item(null, "none")));
        assertThat(items.query().list()).containsExactly(new Item(new Sku("a", 1), "new"));
    }

    @Test
    void aKeyMayLieAtAnyDepthOrBeMarkedBothInsideAndOutside() {
        record Head(String note, Sku sku) {}
        record Deep(Head head) {}
        record Twice(@PrimaryKey int year, @PrimaryKey Sku sku) {}

        assertThat(ColTable.of(Deep.class).key()).containsExactly("head.sku.shop", "head.sku.number");
        assertThat(ColTable.of(Twice.class).key()).containsExactly("year", "sku.shop", "sku.number");
    }

    @Test
    void keysThatMayBelongToDifferentThingsAreRefusedUntilTheKeyIsNamed() {
        record Line(Sku sku, @PrimaryKey long id) {}
        record Swap(Sku from, Sku to) {}
        record Partly(@PrimaryKey int id, String note) {}
        record Wider(@PrimaryKey Partly partly) {}
        record Visit(Customer customer) {}

        assertInvalid(Line.class, "sku");
        assertInvalid(Swap.class, "to");
        assertInvalid(Wider.class, "partly");
        assertInvalid(Visit.class, "customer");
        assertThat(ColTable.builder(Line.class).key("id").build().key()).containsExactly("id");
        assertThat(ColTable.builder(Visit.class).key("customer.id").build().key())
                .containsExactly("customer.id");
    }

    @Test
    void indexesCount() {
        record Account(int id, Contact contact) {}
        ColTable<Account> accounts = ColTable.of(Account.class);
        accounts.insert(new Account(1, new Contact("a@example.com", "Alta", "Ada")));

        assertThat(accounts.diagnostics().indexes())
                .map(IndexDiagnostics::name)
                .containsExactlyInAnyOrder(
                        "unique:contact.email", "equality:contact.town", "sorted:lower(contact.name)");
        assertRefused(
                ErrorCode.DUPLICATE_KEY,
                "contact.email",
                () -> accounts.insert(new Account(2, new Contact("a@example.com", null, null))));
    }

    @Test
    void expiryCountsAndOnlyOneComponentMayHaveIt() {
        record Rental(int id, Lease lease) {}
        record Twice(@ExpireAfter("1d") Instant made, Lease lease) {}
        ManualClock clock = new ManualClock();
        ColTable<Rental> rentals =
                ColTable.builder(Rental.class).clock(clock).maxRows(9).build();
        Instant now = clock.instant();
        CompletableFuture<Void> deleted = new CompletableFuture<>();
        rentals.insertMany(List.of(
                new Rental(1, new Lease(now)), new Rental(2, null), new Rental(3, new Lease(now.plusSeconds(1)))));
        rentals.onChange(changes -> {
            if (rentals.size() < 3) {
                deleted.complete(null);
            }
        });

        clock.advance(Duration.ofHours(1));

        assertThat(deleted).succeedsWithin(Duration.ofMinutes(1));
        assertThat(rentals.query().list()).map(Rental::id).containsExactly(2, 3);
        assertInvalid(Twice.class, "lease.since");
    }

    @Test
    void theRulesOfAnotherTablesRowAreRefused() {
        @ColqlTable
        record User(Contact contact) {}
        @ColqlTable
        record Session(@ExpireAfter("1h") Instant since) {}
        @ColqlTable(sortedIndexes = "a+b")
        record Pair(int a, int b) {}
        record Post(User author) {}
        record Audit(Session session) {}
        record Holder(Pair pair) {}

        assertInvalid(Post.class, "author");
        assertInvalid(Audit.class, "session");
        assertInvalid(Holder.class, "pair");
    }

    @Test
    void aRecordWithAConverterIsOneColumnAndOnlyThenHasAType() {
        record Order(@PrimaryKey int id, @ColqlType("int64") Customer customer) {}
        ColTable<Order> orders = ColTable.builder(Order.class)
                .converter(Customer.class, ColumnType.INT64, Customer::id, id -> new Customer(id, null))
                .build();

        assertThat(orders.key()).containsExactly("id");
        assertThat(orders.diagnostics().indexes()).hasSize(1);
        assertRefused(
                ErrorCode.INVALID_SCHEMA,
                "customer",
                () -> ColTable.builder(Order.class).key("id").build());
    }
}
