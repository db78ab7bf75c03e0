/** Live tables: edits go to a database or to Kafka, and searches to the tables that follow it. */
@NullMarked
package io.colql.sample.catalogue;

import org.jspecify.annotations.NullMarked;
