package io.colql.internal.table;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.Tables;
import java.util.List;
import java.util.stream.Stream;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lincheck on three tables of one row each, which are written alone and in pairs, named in either order. */
@Tag("slow")
public class TablesLinearizabilityTest {
    public record Purse(@PrimaryKey int id, int coins) {}

    @Test
    void underStress() throws Exception {
        run(ChildJvm.QUICK_START, "stress", "8", "100");
    }

    @Tag("long")
    @Test
    void underLongerStress() throws Exception {
        run("-XX:+TieredCompilation", "stress", "50", "1000");
    }

    @Tag("long")
    @Test
    void underModelChecking() throws Exception {
        run("-XX:+TieredCompilation", "model", "5", "100");
    }

    private static void run(String compiler, String... arguments) throws Exception {
        ChildJvm.run(TablesLinearizabilityTest.class, LinearizabilityTest.options(compiler), arguments);
    }

    public static void main(String[] arguments) {
        LinearizabilityTest.check(arguments, Operations.class, PlainNumbers.class);
    }

    @Param(name = "table", gen = IntGen.class, conf = "0:2")
    public static class Operations {
        private final List<ColTable<Purse>> tables =
                Stream.generate(Operations::newTable).limit(3).toList();

        private static ColTable<Purse> newTable() {
            ColTable<Purse> table = ColTable.of(Purse.class);
            table.insert(new Purse(1, 0));
            return table;
        }

        @Operation
        public void add(@Param(name = "table") int table) {
            tables.get(table).updateByKey(1, col(Purse::coins).map(coins -> coins + 10));
        }

        @Operation
        public int move(@Param(name = "table") int from, @Param(name = "table") int to) {
            if (from == to) {
                return 0;
            }
            return Tables.writeAndGet(List.of(tables.get(from), tables.get(to)), tx -> {
                tx.of(tables.get(from)).updateByKey(1, col(Purse::coins).map(coins -> coins - 1));
                tx.of(tables.get(to)).updateByKey(1, col(Purse::coins).map(coins -> coins + 1));
                return tx.of(tables.get(to)).findByKey(1).orElseThrow().coins();
            });
        }

        @Operation
        public int read(@Param(name = "table") int table) {
            return tables.get(table).findByKey(1).orElseThrow().coins();
        }

        @Operation
        public String snapshot() {
            Tables.Snapshot now = Tables.snapshot(tables);
            return tables.stream()
                    .map(table -> now.of(table).findByKey(1).orElseThrow().coins())
                    .toList()
                    .toString();
        }

        @Operation
        public long isRicher(@Param(name = "table") int table, @Param(name = "table") int other) {
            return tables.get(table)
                    .where(col(Purse::coins).gt(lookup(col(Purse::id), tables.get(other), col(Purse::coins))))
                    .count();
        }
    }

    /** What each of the operations means. */
    public static class PlainNumbers {
        private final int[] coins = new int[3];

        public void add(int table) {
            coins[table] += 10;
        }

        public int move(int from, int to) {
            coins[from]--;
            coins[to]++;
            return from == to ? 0 : coins[to];
        }

        public int read(int table) {
            return coins[table];
        }

        public String snapshot() {
            return List.of(coins[0], coins[1], coins[2]).toString();
        }

        public long isRicher(int table, int other) {
            return coins[table] > coins[other] ? 1 : 0;
        }
    }
}
