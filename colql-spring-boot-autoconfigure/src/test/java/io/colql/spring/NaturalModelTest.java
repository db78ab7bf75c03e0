package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.packageOf;
import static io.colql.spring.Contexts.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.internal.spring.actuator.Descriptors;
import io.colql.spring.catalogue.Product;
import io.colql.spring.catalogue.Product.Money;
import io.colql.testing.ManualExecutor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Currency;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

/** A table with a key of two columns, an embedded record, tags and a converter, in an application. */
class NaturalModelTest {
    static class Converters {
        @Bean
        static ColumnConverter<Currency, String> currencies() {
            return new ColumnConverter<>(
                    Currency.class, ColumnType.STRING, Currency::getCurrencyCode, Currency::getInstance);
        }
    }

    private static final Currency EUR = Currency.getInstance("EUR");
    private static final ApplicationContextRunner UNCONVERTED = BARE.withInitializer(packageOf(Product.class));
    private static final ApplicationContextRunner CATALOGUE = UNCONVERTED.withUserConfiguration(Converters.class);

    private static List<Product> products() {
        return IntStream.range(0, 20_000)
                .mapToObj(n -> new Product(
                        "shop" + n % 100, n, "Name " + n, new Money(n, EUR), Set.of("tag" + n % 1000, "all")))
                .toList();
    }

    @Test
    void aConverterBeanServesATableThatIsLoadedFromAFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("products.csv"), "shop,sku,name,price_cents,price_currency,tags\na,1,Tea,250,EUR,x;y\n");

        CATALOGUE
                .withPropertyValues("colql.tables.product.source.location=" + file.toUri())
                .run(context -> assertThat(table(context, Product.class).findByKey("a", 1))
                        .contains(new Product("a", 1, "Tea", new Money(250, EUR), Set.of("x", "y"))));
    }

    @Test
    void itServesATableMadeInCodeWhichMayReplaceIt() {
        record Rate(Currency currency) {}

        CATALOGUE.run(context -> {
            ColTableFactory factory = context.getBean(ColTableFactory.class);
            ColTable<Rate> rates = factory.create(Rate.class);
            ColTable<Rate> numbered = factory.create(
                    "numbered",
                    Rate.class,
                    builder ->
                            builder.converter(Currency.class, ColumnType.INT32, Currency::getNumericCode, code -> EUR));

            assertThat(rates.schema()).hasToString("(currency string?)");
            assertThat(numbered.schema()).hasToString("(currency int32?)");
            assertThat(rates.name()).isEqualTo("rate");
        });
    }

    @Test
    void aMissingConverterIsReported() {
        UNCONVERTED.run(context -> assertThat(failureReport(context))
                .contains(Product.class.getName(), "component 'price.currency'", "ColumnConverter"));
    }

    static class Rival {
        @Bean
        ColumnConverter<Currency, String> symbols() {
            return new ColumnConverter<>(Currency.class, ColumnType.STRING, Currency::getSymbol, symbol -> EUR);
        }
    }

    static class Unusable {
        @Bean
        ColumnConverter<String, String> trimmed() {
            return new ColumnConverter<>(String.class, ColumnType.STRING, String::strip, text -> text);
        }
    }

    static class Circular {
        Circular(ColTable<Product> products) {}

        @Bean
        ColumnConverter<Currency, String> late() {
            return Converters.currencies();
        }
    }

    @Test
    void soAreTwoForOneClassAnUnusableOneAndOneThatNeedsATable() {
        CATALOGUE
                .withUserConfiguration(Rival.class)
                .run(context ->
                        assertThat(failureReport(context)).contains("'currencies' and 'symbols'", "Remove one"));
        CATALOGUE
                .withUserConfiguration(Unusable.class)
                .run(context -> assertThat(failureReport(context)).contains("'trimmed' cannot be used"));
        UNCONVERTED
                .withUserConfiguration(Circular.class)
                .run(context -> assertThat(failureReport(context)).contains("'late' needs a table", "static"));
    }

    @Test
    void adviceNamesTheIndexThatThenSilencesIt() {
        CATALOGUE.run(context -> {
            ColTable<Product> products = table(context, Product.class);
            products.insertMany(products());
            for (int i = 0; i < 20; i++) {
                products.where(col(Product::name).startsWith("Name 1234")).count();
                products.where(col(Product::name).startsWithIgnoreCase("name 1234"))
                        .count();
                products.where(col(Product::tags).has("tag7")).count();
                products.where(col(Product::price, Money::cents).lt(5)).count();
                products.where(col(Product::shop).containsIgnoreCase("7")).count();
            }

            List<Descriptors.Advice> advice = describe(context, "product").advice();
            assertThat(advice)
                    .extracting(Descriptors.Advice::column, Descriptors.Advice::kind)
                    .containsExactly(
                            tuple("name", IndexKind.SORTED),
                            tuple("lower(name)", IndexKind.SORTED),
                            tuple("price.cents", IndexKind.SORTED),
                            tuple("tags", IndexKind.EQUALITY));
            assertThat(advice.get(1).message()).contains("ignoreCase = true");
            assertThat(advice.get(2).message()).contains("sortedIndexes = \"price.cents\"");

            products.createSortedIndex("lower(name)");
            products.createSortedIndex("price.cents+shop");
            products.createIndex("tags");
            products.createSortedIndex("shop+name");

            assertThat(describe(context, "product").advice())
                    .extracting(Descriptors.Advice::column)
                    .containsExactly("name");
        });
    }

    @Test
    void theEndpointAndTheMetersFollowEachShapeOfIndex() {
        ManualExecutor executor = new ManualExecutor();
        List<String> rebuilt = List.of("equality:tags", "sorted:lower(name)", "sorted:shop+price.cents");
        CATALOGUE
                .withBean("colqlTaskExecutor", ManualExecutor.class, () -> executor)
                .withPropertyValues(
                        "colql.indexing.mode=background",
                        "colql.tables.product.equality-indexes=tags",
                        "colql.tables.product.sorted-indexes=lower(name),shop+price.cents")
                .run(context -> {
                    MeterRegistry meters = new SimpleMeterRegistry();
                    context.getBean(MeterBinder.class).bindTo(meters);
                    ColTable<Product> products = table(context, Product.class);
                    products.insertMany(products());
                    products.requestRebuild();

                    assertThat(rebuilt)
                            .allSatisfy(index -> assertThat(meters.get("colql.index.pending.rows")
                                            .tag("index", index)
                                            .gauge()
                                            .value())
                                    .isEqualTo(20_000));
                    executor.runAll();

                    Descriptors.Table table = describe(context, "product");
                    assertThat(table.indexes())
                            .allMatch(index -> index.state() == IndexState.FRESH && index.bytes() > 0)
                            .extracting(Descriptors.Index::column)
                            .containsExactly("shop+sku", "tags", "lower(name)", "shop+price.cents");
                    assertThat(table.columns())
                            .extracting(Descriptors.Column::name, Descriptors.Column::type)
                            .contains(tuple("price.currency", "string?"), tuple("tags", "set(string)?"));
                    assertThat(rebuilt)
                            .allSatisfy(index -> assertThat(meters.get("colql.index.rebuilds")
                                            .tags("index", index, "mode", "background")
                                            .meters())
                                    .anyMatch(meter ->
                                            meter.measure().iterator().next().getValue() == 1));
                });
    }
}
