/** Snapshot files. */
@NullMarked
package io.colql.internal.snapshot;

import org.jspecify.annotations.NullMarked;
