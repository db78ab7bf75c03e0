package io.colql.bench;

import static io.colql.Columns.col;
import static io.colql.Columns.search;

import io.colql.ColTable;
import io.colql.IndexDiagnostics;
import io.colql.IndexKind;
import io.colql.NumberColumn;
import io.colql.Query;
import io.colql.ResultPage;
import io.colql.Search;
import java.util.List;

final class ColqlSearcher implements Searcher {
    private static final NumberColumn<Listing, Integer, Long> PRICE = col(Listing::price);

    private final ColTable<Listing> table =
            ColTable.builder(Listing.class).scanThreads(1).build();

    private static Search<Listing> searchFor(String typed) {
        return search(typed, col(Listing::title), col(Listing::description));
    }

    @Override
    public void load(List<Listing> listings) {
        table.replaceAll(listings);
    }

    long indexBytes() {
        return table.diagnostics().indexes().stream()
                .filter(index -> index.kind() == IndexKind.SEARCH)
                .mapToLong(IndexDiagnostics::bytes)
                .sum();
    }

    @Override
    public double byPrice(String typed, boolean typos) {
        return cheapest(table.where((typos ? searchFor(typed).withTypos() : searchFor(typed)).matches()));
    }

    private static double cheapest(Query<Listing> query) {
        ResultPage<Listing> page = query.orderBy(PRICE.asc()).limit(PAGE).page();
        return (double) page.total()
                + page.rows().stream().mapToInt(Listing::price).sum();
    }

    @Override
    public double withFacets(String typed, int lowestPrice, int highestPrice) {
        Query<Listing> query = table.where(searchFor(typed).matches()).where(PRICE.between(lowestPrice, highestPrice));
        return cheapest(query)
                + query.countBy(col(Listing::category)).entrySet().stream()
                        .mapToDouble(facet -> (double) facet.getKey() * facet.getValue())
                        .sum();
    }

    @Override
    public double byRank(String typed) {
        Search<Listing> hit = searchFor(typed);
        return (double) table.where(hit.matches())
                .orderBy(hit.rank().asc())
                .limit(PAGE)
                .page()
                .total();
    }

    @Override
    public double changeAndFind(Listing changed, String typed) {
        table.upsert(changed);
        return table.where(searchFor(typed).matches()).limit(PAGE).list().size();
    }
}
