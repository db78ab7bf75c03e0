/** Queries and their terminal operations: each is planned, may ask for a rebuild, selects its rows, and is reported. */
@NullMarked
package io.colql.internal.query;

import org.jspecify.annotations.NullMarked;
