package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.internal.load.Converter;
import io.colql.internal.table.RowSink;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;

/** Joins the columns of a result to those of a table. Whole numbers and doubles pass without boxing. */
final class ColumnCopiers {
    /** Copies one cell of the current row. */
    @FunctionalInterface
    interface Copier {
        void copy() throws SQLException;
    }

    private final ResultSet result;
    private final RowSink sink;
    private final ZoneId zone;

    ColumnCopiers(ResultSet result, RowSink sink, ZoneId zone) {
        this.result = result;
        this.sink = sink;
        this.zone = zone;
    }

    Copier nulls(int column) {
        return () -> sink.set(column, null);
    }

    Copier of(CellReader reader, int index, int column, ColumnType target) {
        Copier copier = copier(reader, index, column, target);
        return () -> {
            try {
                copier.copy();
            } catch (ColqlException e) {
                // A reader that refused the cell does so again here, with a remedy of its own.
                throw Remedies.add(e, reader.read(result, index), target);
            }
        };
    }

    private Copier copier(CellReader reader, int index, int column, ColumnType target) {
        if (reader == CellReader.LONG && Number.class.isAssignableFrom(target.javaType())) {
            return () -> {
                long value = result.getLong(index);
                if (value == 0 && result.wasNull()) {
                    sink.set(column, null);
                } else {
                    sink.setLong(column, value);
                }
            };
        }
        if (reader == CellReader.DOUBLE && target.kind() == ColumnType.Kind.FLOAT64) {
            return () -> {
                double value = result.getDouble(index);
                if (value == 0 && result.wasNull()) {
                    sink.set(column, null);
                } else {
                    sink.setDouble(column, value);
                }
            };
        }
        Converter converter = new Converter(target, zone);
        return () -> {
            Object value = reader.read(result, index);
            sink.set(column, value == null ? null : converter.convert(value));
        };
    }
}
