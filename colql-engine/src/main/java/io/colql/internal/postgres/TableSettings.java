package io.colql.internal.postgres;

import io.colql.internal.load.LoadSettings;

/** What the user has said about one followed table. */
public record TableSettings(String table, String publication, LoadSettings load) {}
