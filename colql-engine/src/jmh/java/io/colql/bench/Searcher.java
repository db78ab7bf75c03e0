package io.colql.bench;

import java.util.List;

/** One engine's answers to the questions of the {@link SearchSuite}. Each is a number that the engines must agree on. */
interface Searcher {
    int PAGE = 20;

    void load(List<Listing> listings);

    /** Returns the total plus the prices of the cheapest matches. */
    double byPrice(String typed, boolean typos);

    /** Returns the same within a range of prices, plus the count of each category times its number. */
    double withFacets(String typed, int lowestPrice, int highestPrice);

    /** Reads the best matches, and returns the total. */
    double byRank(String typed);

    /** Replaces an item, and returns how many then match. */
    double changeAndFind(Listing changed, String typed);
}
