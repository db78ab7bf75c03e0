/** The unique index: a hash table that versions share, and that every write keeps exact. */
@NullMarked
package io.colql.internal.index.unique;

import org.jspecify.annotations.NullMarked;
