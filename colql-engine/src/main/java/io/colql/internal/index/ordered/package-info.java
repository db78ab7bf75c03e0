/**
 * The equality and sorted indexes. Each is a <b>build</b>, which lists the rows of some earlier version in order, and
 * an <b>update log</b> of the rows updated since. A read <b>patches</b> the build with the log and the appended rows.
 * A build is made in stages of small independent tasks, which know nothing of threads.
 */
@NullMarked
package io.colql.internal.index.ordered;

import org.jspecify.annotations.NullMarked;
