package io.colql.bench;

/** An engine that holds generated sales, and keeps one view of them current while their amounts change. */
interface LiveTotals {
    int COUNTRIES = 40;

    /** The rows of each buyer, on average. */
    int SALES_EACH = 20;

    enum View {
        NONE,
        COUNT_AND_SUM_BY_BUYER,
        SUM_AND_LARGEST_BY_BUYER,
        SUM_BY_COUNTRY,
        SUM_BY_BUYER_OF_LARGE_SALES
    }

    /** Takes each sale's buyer and amount. A buyer's country is its id modulo {@link #COUNTRIES}. */
    void load(long[] buyers, long[] amounts);

    void start(View view);

    /** Sets amounts in one commit. */
    void change(int[] rows, long[] amounts);

    /** Returns the sum of all the numbers in the view, by which answers are compared. */
    long checksum();
}
