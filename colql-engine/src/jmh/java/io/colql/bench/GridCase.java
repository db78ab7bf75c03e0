package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.Condition;
import io.colql.Row;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One cell of the grid: a count or a sum on a table whose column {@code a} has no nulls, and whose column {@code n} is null in a
 * tenth of the rows.
 *
 * @param width how many of the type's values each comparison accepts
 */
record GridCase(GridType type, Shape shape, int width) {
    static final int NULL_ONE_IN = 10;

    private static final int PARAMETERS = 10;
    private static final int MOST_LISTED = 16;

    enum Shape {
        RANGE,
        NULLABLE,
        OR,
        IN,
        /** The sum of {@code n} within a range of {@code a}, asked for as a mean, which cannot overflow. */
        SUM
    }

    /** Returns a type's cases. A type with few values gets the shares nearest to those asked for. */
    static List<GridCase> of(GridType type) {
        Stream<GridCase> sums = type.isNumber()
                ? Stream.of(0.001, 0.1, 0.5, 0.99).map(share -> matching(type, Shape.SUM, share))
                : Stream.empty();
        Stream<GridCase> counts = Stream.of(
                matching(type, Shape.RANGE, 0.001),
                matching(type, Shape.RANGE, 0.1),
                matching(type, Shape.RANGE, 0.5),
                matching(type, Shape.RANGE, 0.99),
                matching(type, Shape.NULLABLE, 0.5),
                matching(type, Shape.OR, 0.1),
                new GridCase(type, Shape.IN, Math.min(MOST_LISTED, type.ranks() / 2)));
        return Stream.concat(counts, sums).distinct().toList();
    }

    private static GridCase matching(GridType type, Shape shape, double share) {
        int width = (int) Math.round(share * type.ranks());
        return new GridCase(type, shape, Math.max(1, Math.min(width, type.ranks() - 1)));
    }

    Workload workload() {
        double share = (double) width / type.ranks();
        double nullableShare = share * (NULL_ONE_IN - 1) / NULL_ONE_IN;
        double matching = switch (shape) {
            case RANGE, IN, SUM -> share;
            case NULLABLE -> nullableShare;
            case OR -> share + nullableShare - share * nullableShare;
        };
        String kind = shape.name().toLowerCase(Locale.ROOT);
        String percent = Unit.digits(100 * matching, 2);
        return new Workload(
                type.name() + "/" + kind + "-" + percent, type.name() + ", " + kind + ", " + percent + "% match");
    }

    /** Returns a call's operands, in the order of {@link #sql}'s parameters. */
    List<Object> operands(long call) {
        int stride = type.ranks() / width;
        IntStream ranks = switch (shape) {
            case RANGE, NULLABLE, SUM -> ends(PARAMETERS, call);
            case OR -> IntStream.concat(ends(PARAMETERS, call), ends(PARAMETERS + 1, call));
            case IN -> IntStream.range(0, width).map(i -> i * stride + Generated.below(stride, PARAMETERS + i, call));
        };
        return ranks.mapToObj(type.value()).toList();
    }

    private IntStream ends(int sequence, long call) {
        int low = Generated.below(type.ranks() - width + 1, sequence, call);
        return IntStream.of(low, low + width - 1);
    }

    Condition<Row> condition(List<Object> operands) {
        return switch (shape) {
            case RANGE, SUM -> between("a", operands, 0);
            case NULLABLE -> between("n", operands, 0);
            case OR -> between("a", operands, 0).or(between("n", operands, 2));
            case IN -> col("a").in(operands);
        };
    }

    private static Condition<Row> between(String column, List<Object> operands, int first) {
        return col(column).between(operands.get(first), operands.get(first + 1));
    }

    /** Returns the condition in SQL, where {@code cell} names the column's type. */
    String sql() {
        String between = " BETWEEN ?::cell AND ?::cell";
        return switch (shape) {
            case RANGE, SUM -> "a" + between;
            case NULLABLE -> "n" + between;
            case OR -> "a" + between + " OR n" + between;
            case IN -> "a IN (" + String.join(", ", Collections.nCopies(width, "?::cell")) + ")";
        };
    }
}
