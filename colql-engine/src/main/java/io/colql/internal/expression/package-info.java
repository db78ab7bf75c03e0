/** Conditions, sort keys and aggregates as callers write them, before they meet a table. */
@NullMarked
package io.colql.internal.expression;

import org.jspecify.annotations.NullMarked;
