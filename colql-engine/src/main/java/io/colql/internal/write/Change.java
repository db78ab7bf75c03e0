package io.colql.internal.write;

import io.colql.ErrorCode;
import io.colql.internal.row.ColumnName;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.version.Draft;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What an update does to each of its rows. Its arguments are checked when it is applied, within the write. */
public interface Change<T> {
    /** Changes ascending rows, and returns how many it had to build. The change is checked even if there are none. */
    int apply(Shape<T> shape, Draft draft, int[] rows);

    static <T> Change<T> assigning(@Nullable Map<String, ?> values) {
        return (shape, draft, rows) -> {
            List<Setting> settings = new ArrayList<>();
            Arguments.present(values, "values")
                    .forEach((name, value) -> settings.add(new Setting.To(ColumnName.of(name), value)));
            return Change.<T>assigning(settings).apply(shape, draft, rows);
        };
    }

    static <T> Change<T> assigning(List<Setting> settings) {
        return (shape, draft, rows) -> {
            Arguments.check(!settings.isEmpty(), "an update needs at least one column to set");
            BitSet assigned = new BitSet();
            for (Setting setting : settings) {
                int column = shape.indexOf(setting.column());
                if (assigned.get(column)) {
                    throw shape.codec(column).failure(ErrorCode.INVALID_ARGUMENT, "expected one new value, got two");
                }
                assigned.set(column);
                setting.apply(draft, column, shape.codec(column), rows);
            }
            return shape.construct(draft.editor(), Arrays.stream(rows)) ? rows.length : 0;
        };
    }

    static <T> Change<T> applying(@Nullable UnaryOperator<T> function) {
        return (shape, draft, rows) -> {
            shape.rewrite(draft.editor(), draft.base().store(), rows, Arguments.present(function, "function"));
            return rows.length;
        };
    }
}
