/** A service that has orders, a live catalogue and a dashboard, built on the ColQL starter. */
@NullMarked
package io.colql.sample;

import org.jspecify.annotations.NullMarked;
