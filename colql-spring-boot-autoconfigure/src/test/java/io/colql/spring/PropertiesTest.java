package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customers;
import static io.colql.spring.Contexts.orders;
import static io.colql.spring.Contexts.table;
import static io.colql.spring.Contexts.tables;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.ColTable;
import io.colql.IndexingPolicy;
import io.colql.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

class PropertiesTest {
    @Test
    void aTablesOwnValuesWinOneByOne() {
        SHOP.withPropertyValues(
                        "colql.indexing.mode=background",
                        "colql.indexing.memory-budget=1MB",
                        "colql.tables.orders.indexing.mode=sync",
                        "colql.tables.orders.indexing.background-threshold-rows=7")
                .run(context -> {
                    IndexingPolicy common = IndexingPolicy.defaults()
                            .withMode(IndexingPolicy.Mode.BACKGROUND)
                            .withMemoryBudgetBytes(1 << 20);
                    assertThat(customers(context).diagnostics().policy()).isEqualTo(common);
                    assertThat(orders(context).diagnostics().policy())
                            .isEqualTo(common.withMode(IndexingPolicy.Mode.SYNC).withBackgroundThresholdRows(7));
                });
    }

    @Test
    void columnNamesKeepTheirSpellingAndOrder() throws IOException {
        yaml("""
                colql.tables.Order_Lines:
                  columns:
                    dep_delay: int32?
                    depDelay: int64
                    Unit Price: decimal(2)
                    Größe (cm): float32
                    名前: string
                    住所: string?
                    a.b: boolean
                    "[x/y]": dictionary(new,paid)
                  sorted-indexes: Unit Price, dep_delay
                """).run(context -> {
            ColTable<Row> table = table(context, Row.class);
            assertThat(table.name()).isEqualTo("Order_Lines");
            assertThat(table.schema())
                    .hasToString("(dep_delay int32?, depDelay int64, Unit Price decimal(2), Größe (cm) float32,"
                            + " 名前 string, 住所 string?, a.b boolean, x/y dictionary(new,paid))");
            assertThat(table.diagnostics().index("sorted:Unit Price")).isPresent();
        });
    }

    @Test
    void aTablesNameInBracketsMayHoldAnything() {
        BARE.withPropertyValues("colql.tables[my table.v2].columns.Unit Price=int32")
                .run(context -> assertThat(tables(context)
                                .find("my table.v2")
                                .orElseThrow()
                                .schema())
                        .hasToString("(Unit Price int32)"));
    }

    @Test
    void anEnvironmentVariableOverridesAnEntryAndDoesNotMakeAnother() throws IOException {
        Map<String, Object> variables = Map.of(
                "COLQL_TABLES_ORDERLINES_COLUMNS_UNITPRICE", "float64",
                "COLQL_TABLES_ORDERLINES_INDEXING_MODE", "sync");
        yaml("colql.tables.order_lines.columns: { id: int32, unit_price: float32 }")
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)))
                .run(context -> {
                    assertThat(tables(context).all()).extracting(ColTable::name).containsExactly("order_lines");
                    ColTable<Row> table = table(context, Row.class);
                    assertThat(table.schema()).hasToString("(id int32, unit_price float64)");
                    assertThat(table.diagnostics().policy().mode()).isEqualTo(IndexingPolicy.Mode.SYNC);
                });
    }

    @Test
    void everyPropertyIsDescribedForIdes() throws IOException {
        JsonNode properties = new ObjectMapper()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json")
                        .toFile())
                .get("properties");
        assertThat(properties.findValuesAsText("name"))
                .contains("colql.enabled", "colql.indexing.mode", "colql.executor.pool-size", "colql.tables");
        assertThat(properties).allMatch(property -> property.hasNonNull("description"));
    }

    private static ApplicationContextRunner yaml(String text) throws IOException {
        PropertySource<?> source = new YamlPropertySourceLoader()
                .load("yaml", new ByteArrayResource(text.getBytes(UTF_8)))
                .get(0);
        return BARE.withInitializer(
                context -> context.getEnvironment().getPropertySources().addLast(source));
    }
}
