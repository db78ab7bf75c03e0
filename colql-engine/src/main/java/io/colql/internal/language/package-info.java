/** Words and alphabets, from Lucene and ICU4J. Both are optional, so their classes load only once they are asked for. */
@NullMarked
package io.colql.internal.language;

import org.jspecify.annotations.NullMarked;
