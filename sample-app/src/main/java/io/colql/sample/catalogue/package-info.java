/** A live table: edits go to a database or a topic, and searches to the table that follows it. */
@NullMarked
package io.colql.sample.catalogue;

import org.jspecify.annotations.NullMarked;
