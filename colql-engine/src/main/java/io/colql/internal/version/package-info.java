/** A version of a table, and the one reference through which versions are published. */
@NullMarked
package io.colql.internal.version;

import org.jspecify.annotations.NullMarked;
