/** The writing statements, and the transactions that they run in. */
@NullMarked
package io.colql.internal.write;

import org.jspecify.annotations.NullMarked;
