/** TPC-H's tables and questions, which the tests and the benchmarks share. */
@NullMarked
package io.colql.tpch;

import org.jspecify.annotations.NullMarked;
