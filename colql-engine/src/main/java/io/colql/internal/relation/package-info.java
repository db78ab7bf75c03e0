/**
 * Values that come from other tables. A <b>look-up</b> reaches the one row that has a key, and a <b>relation</b> any
 * number. "Here" is the table whose rows get the value, and "there" is the other one.
 *
 * <p>A relation's value is read from a <b>summary</b> of rows there, by key. A summary covers either the keys of some
 * rows here, found through an index there (a <b>probe</b>), or the <b>whole</b> other table. {@code RelatedRows} probes
 * until the whole would be cheaper. The {@link io.colql.internal.relation.JoinPlanner} goes the third way: it finds the
 * keys that meet a condition there first, and turns them into a condition on the key here.
 */
@NullMarked
package io.colql.internal.relation;

import org.jspecify.annotations.NullMarked;
