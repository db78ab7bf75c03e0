/** Sorting of row ids by primitive keys. */
@NullMarked
package io.colql.internal.sort;

import org.jspecify.annotations.NullMarked;
