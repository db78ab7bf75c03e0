package io.colql.source;

/** How a file writes dates that end with the year. */
public enum DateOrder {
    /** 03/04/2024 is the third of April. */
    DAY_FIRST,
    /** 03/04/2024 is the fourth of March. */
    MONTH_FIRST
}
