package io.colql.internal.operand;

import io.colql.ColumnType;
import io.colql.internal.language.Alphabet;
import io.colql.internal.sort.Alphabetical;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.sort.RowOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One key of an order of rows. */
public record SortKey(Operand operand, Collation collation, Direction direction) {
    /** Returns the key that orders an operand's values as they are. */
    public static SortKey of(Operand operand, Direction direction) {
        operand.checkOrdered("orderBy");
        return new SortKey(operand, Collation.natural(operand.codec().encoding()), direction);
    }

    /** Returns this key for text in any case. A closed set keeps the order that it was declared in. */
    public SortKey ignoringCase() {
        return switch (operand.type().kind()) {
            case STRING -> new SortKey(operand, Collation.FOLDED, direction);
            case DICTIONARY -> this;
            default -> throw operand.codec().unsupported("ignoreCase", "text");
        };
    }

    /** Returns this key for text in a language's order, which a closed set then has too. */
    public SortKey collated(Locale locale, boolean ignoreCase) {
        ColumnType type = operand.type();
        if (type.kind() != ColumnType.Kind.STRING && type.kind() != ColumnType.Kind.DICTIONARY) {
            throw operand.codec().unsupported("collate", "text");
        }
        Alphabet alphabet = Alphabet.of(locale, ignoreCase, null, operand.name());
        return new SortKey(operand, new Alphabetical(alphabet, type.values()), direction);
    }

    public SortKey reversed() {
        return new SortKey(operand, collation, direction.reversed());
    }

    /** Returns whether an order tells apart any two different values of a column. A language's order does not, nor one that ignores case. */
    public static boolean tellsApart(List<SortKey> order, StoredColumn column) {
        return order.stream().anyMatch(key -> key.operand.equals(column) && !key.collation.hasTies());
    }

    public CellOrder open(Evaluator evaluator) {
        return new CellOrder(evaluator.cellsOf(operand), collation, direction);
    }

    public static RowOrder open(List<SortKey> keys, Evaluator evaluator) {
        CellOrder[] orders = new CellOrder[keys.size()];
        Arrays.setAll(orders, i -> keys.get(i).open(evaluator));
        return new RowOrder(List.of(orders));
    }
}
