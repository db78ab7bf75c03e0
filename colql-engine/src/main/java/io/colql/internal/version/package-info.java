/** Versions of a table: how one is made from the last, tidied, and published. */
@NullMarked
package io.colql.internal.version;

import org.jspecify.annotations.NullMarked;
