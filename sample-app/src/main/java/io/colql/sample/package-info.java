/** An order search service, built on the ColQL starter. */
@NullMarked
package io.colql.sample;

import org.jspecify.annotations.NullMarked;
