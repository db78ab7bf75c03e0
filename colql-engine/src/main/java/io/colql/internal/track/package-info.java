/** Works out which rows of a query a write can affect, through look-ups and relations too. Views and watches share it. */
@NullMarked
package io.colql.internal.track;

import org.jspecify.annotations.NullMarked;
