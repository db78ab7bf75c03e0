package io.colql.internal.spring.loading;

import io.colql.feed.Feed;

/** A source that is followed. The kind is {@code postgres}, {@code kafka}, {@code polling} or {@code bean}. */
record FeedSource(String kind, Feed feed) {}
