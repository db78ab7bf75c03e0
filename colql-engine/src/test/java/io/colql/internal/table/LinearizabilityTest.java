package io.colql.internal.table;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.EqualityIndex;
import io.colql.ErrorCode;
import io.colql.IndexDiagnostics;
import io.colql.IndexingPolicy;
import io.colql.NumberColumn;
import io.colql.SortedIndex;
import io.colql.TextColumn;
import io.colql.UniqueIndex;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Options;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.StressOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Lincheck runs random operations at once, and looks for an outcome that no order of them on a plain list explains. It
 * gets a JVM of its own, because it rewrites classes, and tiny pages, so that a few rows overflow logs and compact.
 */
@Tag("slow")
public class LinearizabilityTest {
    public record Item(
            @UniqueIndex int key,
            @SortedIndex int value,
            @EqualityIndex String text) {
        static Item of(int key, int value) {
            return new Item(key, value, "text" + value);
        }
    }

    private static final List<Item> FIRST_ROWS = List.of(Item.of(1, 1), Item.of(2, 3));

    @Test
    void underStress() throws Exception {
        ChildJvm.run(LinearizabilityTest.class, options(ChildJvm.QUICK_START), "stress", "8", "30");
    }

    @Tag("long")
    @Test
    void underLongerStress() throws Exception {
        ChildJvm.run(LinearizabilityTest.class, options("-XX:+TieredCompilation"), "stress", "100", "500");
    }

    @Tag("long")
    @Test
    void underModelChecking() throws Exception {
        ChildJvm.run(LinearizabilityTest.class, options("-XX:+TieredCompilation"), "model", "5", "40");
    }

    static List<String> options(String compiler) {
        return List.of("-Dcolql.internal.tiny=true", "-XX:+EnableDynamicAgentLoading", compiler);
    }

    public static void main(String[] arguments) {
        check(arguments, Operations.class, PlainList.class);
    }

    /** The arguments are the strategy, the number of scenarios, and how often to run each. */
    static void check(String[] arguments, Class<?> operations, Class<?> meaning) {
        Options<?, ?> options = arguments[0].equals("stress")
                ? new StressOptions().threads(3)
                : new ModelCheckingOptions().threads(2).addGuarantee(oneStepEach());
        options.iterations(Integer.parseInt(arguments[1]))
                .invocationsPerIteration(Integer.parseInt(arguments[2]))
                .actorsBefore(2)
                .actorsPerThread(3)
                .actorsAfter(2)
                .sequentialSpecification(meaning)
                .check(operations);
    }

    /**
     * These work on one version, and following their loops would take the model checker too long. It also crashes on
     * reading the sentinel of an {@code IdentityHashMap}, of which a query has one to itself.
     */
    private static ManagedStrategyGuarantee oneStepEach() {
        String classes = "io.colql.internal.((build|filter|plan|row|scan|sort|type|util)\\..*|table.Invariants)";
        return ManagedStrategyGuaranteeKt.forClasses(
                        name -> name.matches(classes) || name.startsWith("java.util.IdentityHashMap"))
                .allMethods()
                .ignore();
    }

    @Param(name = "key", gen = IntGen.class, conf = "1:3")
    @Param(name = "value", gen = IntGen.class, conf = "1:4")
    public static class Operations {
        private static final NumberColumn<Item, Integer, Long> KEY = col(Item::key);
        private static final NumberColumn<Item, Integer, Long> VALUE = col(Item::value);
        private static final TextColumn<Item> TEXT = col(Item::text);

        private final ManualExecutor executor = new ManualExecutor();
        private final ColTable<Item> table = ColTable.builder(Item.class)
                .indexing(IndexingPolicy.defaults().withBackgroundThresholdRows(0))
                .executor(executor)
                .clock(new ManualClock())
                .build();

        /** Starts with a job in the queue, so that applies race with everything else. */
        public Operations() {
            table.insertMany(FIRST_ROWS);
            table.requestRebuild();
        }

        @Operation
        public boolean insert(@Param(name = "key") int key, @Param(name = "value") int value) {
            return succeeds(() -> table.insert(Item.of(key, value)));
        }

        @Operation
        public void upsert(@Param(name = "key") int key, @Param(name = "value") int value) {
            table.upsert(Item.of(key, value));
        }

        @Operation
        public long update(@Param(name = "value") int from, @Param(name = "value") int to) {
            return table.where(VALUE.gte(from)).update(VALUE.to(to), TEXT.to("text" + to));
        }

        @Operation
        public long delete(@Param(name = "key") int key) {
            return table.deleteBy(KEY, key);
        }

        /** Deletes one key and inserts another, or does neither. */
        @Operation
        public boolean write(@Param(name = "key") int from, @Param(name = "key") int to) {
            return succeeds(() -> table.write(transaction -> {
                transaction.deleteBy(KEY, from);
                transaction.insert(Item.of(to, from));
            }));
        }

        @Operation
        public void reload() {
            table.replaceAll(FIRST_ROWS);
        }

        @Operation
        public String find(@Param(name = "key") int key) {
            return table.findBy(KEY, key).toString();
        }

        @Operation
        public String range(@Param(name = "value") int from) {
            return table.where(VALUE.gte(from)).orderBy(VALUE).list().toString();
        }

        @Operation
        public long count(@Param(name = "value") int value) {
            return table.where(TEXT.eq("text" + value)).count();
        }

        @Operation
        public void applyRebuilds() {
            table.requestRebuild();
            executor.runAll();
        }

        @Validate
        public void isSoundAndNoResultIsStranded() {
            executor.runAll();
            Invariants.check(table);
            for (IndexDiagnostics index : table.diagnostics().indexes()) {
                if (index.chunksTotal() > 0 || index.failureCount() > 0) {
                    throw new IllegalStateException(index.toString());
                }
            }
        }

        private static boolean succeeds(Runnable write) {
            try {
                write.run();
                return true;
            } catch (ColqlException refused) {
                if (refused.code() != ErrorCode.DUPLICATE_KEY) {
                    throw refused;
                }
                return false;
            }
        }
    }

    /** What each of the operations means. */
    public static class PlainList {
        private final List<Item> rows = new ArrayList<>(FIRST_ROWS);

        public boolean insert(int key, int value) {
            return holder(key).isEmpty() && rows.add(Item.of(key, value));
        }

        public void upsert(int key, int value) {
            if (!insert(key, value)) {
                rows.replaceAll(row -> row.key() == key ? Item.of(key, value) : row);
            }
        }

        public long update(int from, int to) {
            long matches = rows.stream().filter(row -> row.value() >= from).count();
            rows.replaceAll(row -> row.value() >= from ? Item.of(row.key(), to) : row);
            return matches;
        }

        public long delete(int key) {
            return rows.removeIf(row -> row.key() == key) ? 1 : 0;
        }

        public boolean write(int from, int to) {
            if (from != to && holder(to).isPresent()) {
                return false;
            }
            delete(from);
            return insert(to, from);
        }

        public void reload() {
            rows.clear();
            rows.addAll(FIRST_ROWS);
        }

        public String find(int key) {
            return holder(key).toString();
        }

        public String range(int from) {
            return rows.stream()
                    .filter(row -> row.value() >= from)
                    .sorted(Comparator.comparing(Item::value))
                    .toList()
                    .toString();
        }

        public long count(int value) {
            return rows.stream().filter(row -> row.value() == value).count();
        }

        public void applyRebuilds() {}

        private Optional<Item> holder(int key) {
            return rows.stream().filter(row -> row.key() == key).findFirst();
        }
    }
}
