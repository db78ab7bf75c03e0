package io.colql.internal.expression;

import io.colql.ErrorCode;
import io.colql.internal.compute.Bucket;
import io.colql.internal.compute.Numbers;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/**
 * A value rounded down to a multiple of a width.
 *
 * @param width a {@code Duration} or a number
 */
public record BucketTerm(Term input, Object width) implements Derived {
    public static Term of(Term input, Duration width) {
        return checked(input, width, Arguments.present(width, "width").compareTo(Duration.ZERO) > 0);
    }

    public static Term of(Term input, Number width) {
        // A float counts as it prints, like a double.
        Number printed = width instanceof Float single ? Double.valueOf(single.toString()) : width;
        Number widened = Numbers.widen(Arguments.present(printed, "width"));
        return checked(input, widened, new BigDecimal(widened.toString()).signum() > 0);
    }

    private static Term checked(Term input, Object width, boolean positive) {
        if (!positive) {
            throw Messages.refusal(ErrorCode.INVALID_ARGUMENT, null, input.name(), "a bucket wider than 0", width);
        }
        return Derived.checked(new BucketTerm(input.unnamed(), width));
    }

    @Override
    public String name() {
        return "bucket(" + input.name() + ", ?)";
    }

    @Override
    public List<Term> inputs() {
        return List.of(input);
    }

    @Override
    public Operand apply(String table, List<Operand> inputs) {
        return width instanceof Duration duration
                ? Bucket.ofTime(table, name(), inputs.get(0), duration)
                : Bucket.ofNumber(table, name(), inputs.get(0), (Number) width);
    }

    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return width instanceof Duration ? input.toCaller(shape, value) : value;
    }
}
