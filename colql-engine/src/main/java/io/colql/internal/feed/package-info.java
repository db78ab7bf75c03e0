/**
 * Runs feeds. A <b>run</b> is one call of a feed, with a sink of its own, and lasts until a break. A <b>batch</b> is
 * the changes that become one commit. A <b>position</b> is a feed's own text for how far it has come.
 */
@NullMarked
package io.colql.internal.feed;

import org.jspecify.annotations.NullMarked;
