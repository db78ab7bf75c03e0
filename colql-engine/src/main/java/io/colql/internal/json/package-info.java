/** Turns JSON into the values of a table's columns. Jackson, of either generation, does the parsing. */
@NullMarked
package io.colql.internal.json;

import org.jspecify.annotations.NullMarked;
