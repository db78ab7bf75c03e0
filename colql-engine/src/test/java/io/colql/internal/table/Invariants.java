package io.colql.internal.table;

import static io.colql.internal.storage.StoreInvariants.require;

import io.colql.ColTable;
import io.colql.IndexDiagnostics;
import io.colql.IndexState;
import io.colql.TableDiagnostics;
import io.colql.internal.index.Index;
import io.colql.internal.index.ordered.IndexInvariants;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreInvariants;
import io.colql.internal.version.Version;

/** Checks that a table's structures agree with each other. It reads every cell, and changes nothing. */
public final class Invariants {
    /** The small objects around a column or an index, which the reported bytes leave out. */
    private static final int UNREPORTED_BYTES = 512;

    private Invariants() {}

    /** Throws an {@link AssertionError} that names the first broken invariant. No thread may be writing meanwhile. */
    public static void check(ColTable<?> subject) {
        Table<?> table = TableAccess.of(subject);
        Version version = table.version();
        Store store = version.store();
        StoreInvariants.checkDeleteMarks(store);
        for (int column = 0; column < store.columnCount(); column++) {
            StoreInvariants.checkColumn(
                    store, column, table.shape().columns().get(column).type().isNullable());
        }
        version.indexes().forEach(index -> IndexInvariants.check(index, store, version.sequence()));
        checkReport(version, TableReport.of(table.writer().context(), version, null));
    }

    private static void checkReport(Version version, TableDiagnostics report) {
        Store store = version.store();
        Footprint footprint = new Footprint();
        long data = footprint.add(store);
        require(
                Math.abs(report.dataBytes() - data) <= data / 10 + (store.columnCount() + 1L) * UNREPORTED_BYTES,
                () -> "the columns report " + report.dataBytes() + " bytes, but hold " + data);
        for (Index index : version.indexes()) {
            IndexDiagnostics reported = report.index(index.handle().name()).orElseThrow();
            long own = footprint.addWithoutPages(index);
            require(
                    Math.abs(reported.bytes() - own) <= own / 10 + UNREPORTED_BYTES,
                    () -> reported.name() + " reports " + reported.bytes() + " bytes, but holds " + own);
            boolean fresh = index.isFresh(store);
            require(
                    fresh == (reported.state() == IndexState.FRESH) && (!fresh || reported.pendingRows() == 0),
                    () -> reported.name() + " is reported as " + reported);
        }
    }
}
