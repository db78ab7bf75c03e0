/** Chooses how a query finds its rows. */
@NullMarked
package io.colql.internal.plan;

import org.jspecify.annotations.NullMarked;
