/** Orders of rows, and the sorting of row ids by them. */
@NullMarked
package io.colql.internal.sort;

import org.jspecify.annotations.NullMarked;
