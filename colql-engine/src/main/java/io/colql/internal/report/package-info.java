/** What a table tells of its queries: plans, counters, and calls to listeners. None of it holds a value from a row. */
@NullMarked
package io.colql.internal.report;

import org.jspecify.annotations.NullMarked;
