package io.colql.internal.jdbc;

import io.colql.internal.load.LoadSettings;

/** What is behind a public source of a query, for the polling feed. */
public record JdbcSource(JdbcQuery query, LoadSettings load) {}
