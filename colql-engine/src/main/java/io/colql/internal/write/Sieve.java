package io.colql.internal.write;

import io.colql.internal.storage.Store;
import java.util.function.IntPredicate;

/** Tells which of a source's rows a table keeps. */
@FunctionalInterface
public interface Sieve {
    IntPredicate keptRowsOf(Store store);
}
