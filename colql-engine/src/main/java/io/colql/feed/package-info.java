/**
 * Live tables. A {@link io.colql.feed.Feed} reads the changes of a source, and a {@link io.colql.feed.Follower} runs
 * it to keep a table equal to that source.
 */
@NullMarked
package io.colql.feed;

import org.jspecify.annotations.NullMarked;
