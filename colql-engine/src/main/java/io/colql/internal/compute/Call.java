package io.colql.internal.compute;

import io.colql.internal.operand.Operand;
import java.util.List;

/** A function that a caller names, with those of its arguments that are the same for all rows. Each is a record. */
public interface Call {
    /** Returns the name of the method that asks for it. */
    String function();

    /** Returns its operand for some inputs, or refuses their types. */
    Operand on(String table, String name, List<Operand> inputs);

    /** Returns what a formula shows after the inputs. It holds none of the caller's values. */
    default String shownArguments() {
        return "";
    }

    /** Returns whether its results are values like those of its first input, and so share its converter. */
    default boolean keepsType() {
        return false;
    }
}
