/** What the starter remembers and logs about a table's queries and indexes, without values. */
@NullMarked
package io.colql.internal.spring.monitor;

import org.jspecify.annotations.NullMarked;
