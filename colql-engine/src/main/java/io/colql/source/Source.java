package io.colql.source;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.load.Load;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.RowSource;
import io.colql.internal.table.TableAccess;
import java.time.ZoneId;
import java.util.function.LongConsumer;

/**
 * Rows that can be loaded into a table, any number of times.
 *
 * <p>A source is immutable and thread-safe: each setting returns a new one. It holds nothing open between loads, and
 * each load reads the file or runs the query anew. A load streams, so it needs little more heap than its rows take in
 * the table, and it is all or nothing.
 *
 * <p>Columns bind by name: exactly, or else ignoring case, spaces and punctuation, so that {@code valid_from} and
 * {@code VALID FROM} both fill {@code validFrom}, and {@code price_amount} fills {@code price.amount}. Columns that the
 * table lacks are skipped. A column that the source lacks is most often a misspelling, so it fails the load with {@code
 * SCHEMA_MISMATCH}.
 *
 * <p>A load fails with a {@link ColqlException}: {@code IO_ERROR} if the source cannot be read or the thread is
 * interrupted (which it stays), {@code INVALID_SOURCE} if it is malformed or ambiguous, or the code of the column's
 * refusal, with the value's place in the source.
 */
public abstract sealed class Source permits Csv, Jdbc {
    final LoadSettings load;

    Source(LoadSettings load) {
        this.load = load;
    }

    abstract RowSource rows();

    /**
     * Declares the columns of {@link #schema()} and {@link #toTable()}, so that none is inferred. They also name the
     * cells of a file without a header. A table that exists keeps its own types.
     */
    public abstract Source columns(Schema schema);

    /** Declares the type of one column, where the others are inferred. A table that exists keeps its own. */
    public abstract Source columnType(String column, ColumnType type);

    /**
     * Sets the time zone for converting between local times and instants, where the source has one kind and the table
     * the other. It also applies to a query's time parameters, and gives an {@code OffsetDateTime} its offset if the
     * source has none. Without it a database's local times count as UTC, and a file's are refused. The JVM's zone is
     * never used.
     */
    public abstract Source zone(ZoneId zone);

    /** Lets the source lack nullable columns, which are then filled with nulls. */
    public abstract Source allowMissingColumns();

    /**
     * Makes a load of fewer rows fail with {@code INVALID_SOURCE}, so that an export that was cut short does not empty
     * a table. The default is 0.
     */
    public abstract Source minRows(long rows);

    /**
     * Sets a listener that is told the rows read so far, on the loading thread, every few thousand rows and after the
     * last. If it throws, the load fails with that exception.
     */
    public abstract Source onProgress(LongConsumer listener);

    /**
     * Returns the declared columns, or else infers them: from every row of a file, or from a query's metadata. A query
     * is also run, and its rows read, on SQLite and for a decimal that has more than 18 digits or no precision.
     */
    public final Schema schema() {
        Schema declared = load.schema();
        return declared != null ? declared : rows().infer();
    }

    /** Loads a new table with the columns of {@link #schema()} and no indexes. */
    public final ColTable<Row> toTable() {
        RowSource rows = rows();
        Schema declared = load.schema();
        ColTable<Row> table = ColTable.builder(declared != null ? declared : rows.infer())
                .name(rows.tableName())
                .build();
        Load.replace(rows, TableAccess.of(table), load);
        return table;
    }

    /**
     * Adds the rows to a table, as one write. Other writers wait meanwhile.
     *
     * @return the rows added
     */
    public final long appendTo(ColTable<?> table) {
        return Load.append(rows(), TableAccess.of(table), load);
    }

    /**
     * Replaces a table's rows. The new ones are loaded and indexed off to the side, so readers see the old rows or the
     * new. Writes made meanwhile are replaced with the rest.
     *
     * @return the rows loaded
     */
    public final long replaceRowsOf(ColTable<?> table) {
        return Load.replace(rows(), TableAccess.of(table), load);
    }
}
