package io.colql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Asks javac which uses of the API compile. */
class CompileTimeSafetyTest {
    private static final String PROLOGUE = """
            import static io.colql.Columns.col;
            import io.colql.*;
            import java.time.*;
            import java.util.*;
            class Use {
                enum Status { NEW, PAID, SHIPPED }
                enum Color { RED }
                @ColqlTable("orders")
                record Order(@UniqueIndex long id, @EqualityIndex int customerId, Instant placedAt,
                        @SortedIndex double amount, byte quantity, Status status, String country, boolean paid,
                        UUID token) {}
                record Other(long id, double amount) {}
                ColTable<Order> orders = ColTable.of(Order.class);
                void use(List<Order> rows, java.util.concurrent.Executor executor, QueryListener listener) {
            """;

    @TempDir
    Path output;

    @Test
    void properUseCompilesWithoutWarnings() throws URISyntaxException {
        String body = """
                orders.insertMany(rows);
                Optional<Order> one = orders.findBy(col(Order::id), 42L);
                Query<Order> big = orders.where(col(Order::status).eq(Status.PAID).and(col(Order::amount).gte(500)));
                List<Order> page = big.orderBy(col(Order::amount).desc()).offset(40).limit(20).list();
                double revenue = big.sum(col(Order::amount));
                long changed = big.update(col(Order::status).to(Status.SHIPPED));
                QueryPlan plan = big.explain();

                Schema schema = Schema.builder().column("id", ColumnType.UINT32).column("note", ColumnType.parse("string?")).build();
                ColTable<Row> notes = ColTable.builder(schema).name("notes").executor(executor).onQuery(listener).build();
                notes.insert(Row.of(Map.of("id", 1, "note", "hello")));

                orders.where(col("amount").gt(1).and(col(Order::paid).eq(true)).or(col("country").isNull()).not());
                orders.where(col(Order::paid).eq(true).and(col("amount").gt(1)));
                notes.where(col("id").eq(1).or(col("note").contains("x"))).orderBy(col("id").desc().nullsFirst());
                big.where(col(Order::quantity).in(List.of(1, 2))).where(col(Order::amount).eq(1.5));
                big.where(col(Order::id).in(Set.of(1L))).where(col(Order::amount).between(1, 2.5));
                big.update(col(Order::quantity).to(2), col("country").to(null), col(Order::amount).to(null));
                big.update(col(Order::amount).map(amount -> amount * 1.1), col("country").map(country -> null));
                big.select(col(Order::id), col("amount"));
                long units = big.sum(col(Order::quantity));
                Optional<Instant> latest = big.max(col(Order::placedAt));
                Map<Status, Long> facets = big.countBy(col(Order::status));
                var total = Aggregate.sum(col(Order::amount));
                for (var group : big.groupBy(col(Order::country)).aggregate(total, Aggregate.count())
                        .orderBy(total.desc(), col("country").asc()).list()) {
                    String country = group.get(col(Order::country));
                    double sum = group.get(total);
                }
                orders.write(tx -> tx.deleteBy(col(Order::id), 1L));
                """;

        assertThat(compile(body)).isEmpty();
    }

    @Test
    void eachMisuseIsAnError() throws URISyntaxException {
        String body = """
                orders.where(col(Order::amount).eq("x"));
                orders.where(col(Order::country).eq(1));
                orders.where(col(Order::paid).eq(1));
                orders.where(col(Order::placedAt).gt(LocalDate.EPOCH));
                orders.where(col(Order::amount).in(List.of("x")));
                orders.where(col(Order::amount).startsWith("x"));
                orders.where(col(Order::status).eq(Color.RED));
                orders.where(col(Order::status).eq("PAID"));
                orders.where(col(Order::status).in(List.of(Color.RED)));
                orders.where(col(Other::id).eq(1));
                orders.where(col(Order::id).eq(1).and(col(Other::id).eq(1)));
                orders.where(col("id").eq(1).and(col(Other::id).eq(1)));
                orders.where(col(Other::id).eq(1).not());
                orders.where(Condition.anyOf(col(Order::id).eq(1), col(Other::id).eq(1)));
                orders.findBy(col(Order::token), "x");
                orders.findBy(col(Order::id), "x");
                orders.deleteBy(col(Other::id), 1L);
                orders.insert(new Other(1, 1));
                orders.createIndex(col(Other::id));
                orders.query().orderBy(col(Other::id).asc());
                orders.query().orderBy(col(Other::id).asc().nullsFirst());
                orders.query().sum(col(Order::country));
                orders.query().sum(col(Other::amount));
                orders.query().groupBy("id").aggregate(Aggregate.sum(col(Other::amount)));
                orders.query().update(col(Order::status).to(Color.RED));
                orders.query().update(col(Other::amount).to(1));
                orders.query().update(col(Order::amount).map(amount -> "x"));
                orders.query().select(col(Order::id)).delete();
                orders.query().select(Other.class).limit(1).update(Map.of());
                orders.snapshot().query().delete();
                orders.snapshot().clear();
                ColTable.of(String.class);
                """;
        List<Long> rejected = compile(body).stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(diagnostic -> diagnostic.getLineNumber() - PROLOGUE.lines().count() - 1)
                .toList();

        List<String> lines = body.lines().toList();
        assertThat(rejected.stream().distinct().map(line -> lines.get(line.intValue())))
                .containsExactlyElementsOf(lines);
    }

    private List<Diagnostic<? extends JavaFileObject>> compile(String body) throws URISyntaxException {
        JavaFileObject source = new SimpleJavaFileObject(URI.create("string:///Use.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return PROLOGUE + body + "}}";
            }
        };
        String classPath = location(ColTable.class) + File.pathSeparator + location(Nullable.class);
        List<String> options = List.of("-Xlint:all", "-proc:none", "-cp", classPath, "-d", output.toString());
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, diagnostics, options, null, List.of(source))
                .call();
        return diagnostics.getDiagnostics();
    }

    private static Path location(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
