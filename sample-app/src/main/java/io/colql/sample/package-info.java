/** A service that searches orders and a live catalogue, built on the ColQL starter. */
@NullMarked
package io.colql.sample;

import org.jspecify.annotations.NullMarked;
