/** Argument checks, error messages, limits and time. Nothing under {@code io.colql.internal} is API. */
@NullMarked
package io.colql.internal.util;

import org.jspecify.annotations.NullMarked;
