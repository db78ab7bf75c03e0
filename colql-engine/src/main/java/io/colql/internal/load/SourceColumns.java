package io.colql.internal.load;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.util.Messages;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The column names that a source has, and their binding to a table's. */
public final class SourceColumns {
    /** The position of a column that the source lacks. */
    public static final int MISSING = -1;

    private final String source;
    private final List<String> names;
    private final NameIndex index;

    public SourceColumns(String source, List<String> names) {
        this.source = source;
        this.names = names;
        this.index = new NameIndex(names);
    }

    /** Returns, for each of the table's columns, its position in the source or {@link #MISSING}. */
    public int[] bind(String table, Schema schema, LoadSettings settings) {
        Set<String> wanted = schema.columns().keySet();
        int[] positions = new int[wanted.size()];
        Map<Integer, String> bound = new HashMap<>();
        for (int column = 0; column < positions.length; column++) {
            String name = schema.names().get(column);
            int position = find(table, name);
            if (position != MISSING && !names.get(position).equals(name) && wanted.contains(names.get(position))) {
                position = MISSING; // It is the exact match of another column.
            }
            if (position != MISSING) {
                String rival = bound.put(position, name);
                if (rival != null) {
                    String detail = "both it and '" + rival + "' match " + describe(position) + " of " + source;
                    throw mismatch(
                            table, name, detail + "; rename that", "another column matches the same one in the source");
                }
            } else if (!schema.type(name).isNullable()) {
                throw missing(table, name, "");
            } else if (!settings.missingColumnsAllowed()) {
                throw missing(table, name, "; allowMissingColumns would fill it with nulls");
            }
            positions[column] = position;
        }
        if (bound.isEmpty()) {
            throw missing(table, schema.names().get(0), "");
        }
        return positions;
    }

    /** Returns the types that the settings declare, by position in the source. */
    public Map<Integer, ColumnType> declaredTypes(LoadSettings settings) {
        Map<Integer, ColumnType> types = new HashMap<>();
        settings.columnTypes().forEach((name, type) -> {
            int position = find(null, name);
            if (position == MISSING) {
                throw missing(null, name, "");
            }
            types.put(position, type);
        });
        return types;
    }

    /** Returns the name at a position, for a column of a new table. It must be the only one of its kind. */
    public String uniqueName(int position) {
        String name = names.get(position);
        find(null, name);
        return name;
    }

    private int find(@Nullable String table, String name) {
        IntList found = index.find(name);
        if (found.size() > 1) {
            String detail = source + " has it twice, as " + describe(found.getInt(0)) + " and "
                    + describe(found.getInt(1)) + "; rename one";
            throw mismatch(table, name, detail, "the source has it twice");
        }
        return found.isEmpty() ? MISSING : found.getInt(0);
    }

    private String describe(int position) {
        return Messages.describe(names.get(position)) + " (column " + (position + 1) + ")";
    }

    private ColqlException missing(@Nullable String table, String column, String advice) {
        String detail = source + " has no such column, only " + Messages.list(names);
        return mismatch(table, column, detail + advice, "the source has no such column");
    }

    /** The summary lists no names: in a file that lost its header, they are cells. */
    private static ColqlException mismatch(@Nullable String table, String column, String detail, String summary) {
        return new LoadException(ErrorCode.SCHEMA_MISMATCH, table, column, detail, summary, null);
    }
}
