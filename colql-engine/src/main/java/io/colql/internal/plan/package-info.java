/** Chooses how a query finds its rows, and finds them that way. */
@NullMarked
package io.colql.internal.plan;

import org.jspecify.annotations.NullMarked;
