/** Filling tables from sources and snapshot files, and keeping both up to date. */
@NullMarked
package io.colql.internal.spring.loading;

import org.jspecify.annotations.NullMarked;
