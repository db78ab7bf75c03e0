/** What follows a table's commits: change listeners, watched queries and retention. */
@NullMarked
package io.colql.internal.live;

import org.jspecify.annotations.NullMarked;
