/** An executor and a clock that move only when a test says so. */
@NullMarked
package io.colql.testing;

import org.jspecify.annotations.NullMarked;
