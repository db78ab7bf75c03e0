package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static io.colql.Columns.search;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.ibm.icu.text.Collator;
import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.SearchIndex;
import io.colql.SortedIndex;
import io.colql.spring.data.ColqlPages;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;

/** Tickets and their agents, as tables and as lists, and what a help desk's pages ask of them. */
final class HelpDesk {
    record Call(String name, Supplier<?> colql, Supplier<?> streams) {}

    record Place(String country, String town) {}

    record Ticket(
            @PrimaryKey long id,
            @EqualityIndex int agent,
            @SortedIndex int priority,
            @SearchIndex String subject,
            OffsetDateTime opened,
            Integer minutes,
            Place place,
            List<String> labels) {}

    record Agent(@PrimaryKey int id, String name) {}

    record Line(long id, String subject, String name) {}

    record Desk(int id, String name, List<Ticket> newest) {}

    record Load(int agent, long count) {}

    private static final int PAGE = 20;
    private static final String SYLLABLES = "baéclodufrigéhajokulèmanopiquéressotuvi";

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<String> words = Stream.generate(this::word).limit(5_000).toList();
    private final List<Agent> agentList;
    private final List<Ticket> list;
    private final ColTable<Ticket> tickets = ColTable.of(Ticket.class);
    private final ColTable<Agent> agents = ColTable.of(Agent.class);

    HelpDesk(int rows) {
        agentList = IntStream.range(0, rows / 50)
                .mapToObj(id -> new Agent(id, word()))
                .toList();
        list = IntStream.range(0, rows).mapToObj(this::ticket).toList();
        agents.insertMany(agentList);
        tickets.insertMany(list);
        tickets.rebuildIndexes();
    }

    private String word() {
        return random.ints(3, 0, SYLLABLES.length() - 2)
                .mapToObj(at -> SYLLABLES.substring(at, at + 2))
                .collect(Collectors.joining());
    }

    private List<String> some(int count, int among) {
        return random.ints(count, 0, among).mapToObj(words::get).toList();
    }

    private Ticket ticket(int number) {
        return new Ticket(
                3L * number + random.nextInt(3),
                random.nextInt(agentList.size()),
                random.nextInt(5),
                String.join(" ", some(5, words.size())),
                OffsetDateTime.of(2020, 1, 1, 0, 0, 0, 0, ZoneOffset.ofHours(random.nextInt(-5, 6)))
                        .plusSeconds(random.nextInt(150_000_000)),
                random.nextInt(4) == 0 ? null : random.nextInt(600),
                new Place(words.get(random.nextInt(30)), words.get(random.nextInt(900))),
                some(random.nextInt(4), 40));
    }

    List<Call> calls() {
        Ticket late = list.get(list.size() * 3 / 4);
        Map<Long, Ticket> byId = list.stream().collect(toMap(Ticket::id, ticket -> ticket));
        String country = late.place().country();
        var inCountry = tickets.where(col(Ticket::place, Place::country).eq(country));
        Predicate<Ticket> isInCountry = ticket -> ticket.place().country().equals(country);
        Comparator<Ticket> newest =
                comparing(Ticket::opened, OffsetDateTime.timeLineOrder()).reversed();
        Comparator<Ticket> urgent = comparing(Ticket::priority).reversed().thenComparing(Ticket::id);
        Sort byUrgency = Sort.by("priority").descending();
        var behindLate = ScrollPosition.forward(Map.of("priority", late.priority(), "id", late.id()));
        Collator french = Collator.getInstance(Locale.FRENCH).freeze();
        String typed = words.stream()
                .filter(word -> word.matches("[a-z]+") && !word.contains("e"))
                .findFirst()
                .orElseThrow();
        var name = lookup(col(Ticket::agent), agents, col(Agent::name)).as("name");
        var ofAgent = related(col(Agent::id), tickets, col(Ticket::agent));
        ColTable<Load> loads = tickets.query().groupBy("agent").materialize(Load.class);
        return List.of(
                new Call("by key", () -> tickets.findByKey(late.id()).orElseThrow(), () -> byId.get(late.id())),
                new Call(
                        "page, tied order",
                        () -> ColqlPages.page(tickets.query(), PageRequest.of(0, PAGE, byUrgency))
                                .getContent(),
                        () -> first(PAGE, list.stream(), urgent)),
                new Call(
                        "late window",
                        () -> ColqlPages.window(tickets.query(), byUrgency, behindLate, PAGE)
                                .getContent(),
                        () -> first(PAGE, list.stream().filter(ticket -> urgent.compare(ticket, late) > 0), urgent)),
                new Call(
                        "page, filtered",
                        () -> ColqlPages.page(
                                        inCountry,
                                        PageRequest.of(
                                                0, PAGE, Sort.by("opened").descending()))
                                .getContent(),
                        () -> first(PAGE, list.stream().filter(isInCountry), newest.thenComparing(Ticket::id))),
                new Call(
                        "slice, alphabetical",
                        () -> ColqlPages.slice(
                                        tickets.query(), PageRequest.of(0, PAGE, Sort.by("subject")), Locale.FRENCH)
                                .getContent(),
                        () -> first(
                                PAGE,
                                list.stream(),
                                comparing(Ticket::subject, french).thenComparing(Ticket::id))),
                new Call(
                        "search",
                        () -> ColqlPages.page(
                                        tickets.where(search(typed, col(Ticket::subject))
                                                .matches()),
                                        PageRequest.of(0, PAGE, byUrgency))
                                .getContent(),
                        () -> first(
                                PAGE,
                                list.stream().filter(ticket -> ticket.subject().contains(typed)),
                                urgent)),
                new Call(
                        "label facets",
                        () -> new TreeMap<>(
                                inCountry.countBy(col(Ticket::labels).elements())),
                        () -> list.stream()
                                .filter(isInCountry)
                                .flatMap(ticket -> ticket.labels().stream().distinct())
                                .collect(groupingBy(label -> label, TreeMap::new, counting()))),
                new Call(
                        "500 look-ups",
                        () -> inCountry.limit(500).select(Line.class, name).list(),
                        () -> list.stream()
                                .filter(isInCountry)
                                .limit(500)
                                .map(ticket -> new Line(
                                        ticket.id(),
                                        ticket.subject(),
                                        agentList.get(ticket.agent()).name()))
                                .toList()),
                new Call(
                        "nested detail",
                        () -> agents.where(col(Agent::id).eq(7))
                                .select(
                                        Desk.class,
                                        ofAgent.orderBy(col(Ticket::opened).desc())
                                                .limit(5)
                                                .rows()
                                                .as("newest"))
                                .list(),
                        () -> List.of(new Desk(
                                7,
                                agentList.get(7).name(),
                                first(5, list.stream().filter(ticket -> ticket.agent() == 7), newest)))),
                new Call(
                        "groups",
                        () -> tickets.query()
                                .groupBy("agent")
                                .orderBy(Aggregate.count().desc(), col("agent").asc())
                                .limit(PAGE)
                                .list(Load.class),
                        this::busiestByStreams),
                new Call(
                        "view",
                        () -> loads.query()
                                .orderBy(
                                        col(Load::count).desc(),
                                        col(Load::agent).asc())
                                .limit(PAGE)
                                .list(),
                        this::busiestByStreams),
                new Call(
                        "1,000 whole rows",
                        () -> tickets.query().limit(1_000).list(),
                        () -> list.stream().limit(1_000).toList()));
    }

    private List<Load> busiestByStreams() {
        return first(
                PAGE,
                list.stream().collect(groupingBy(Ticket::agent, counting())).entrySet().stream()
                        .map(entry -> new Load(entry.getKey(), entry.getValue())),
                comparing(Load::count).reversed().thenComparing(Load::agent));
    }

    /** A heap, which is far quicker than a stream's own sort and limit. */
    private static <R> List<R> first(int count, Stream<R> rows, Comparator<R> order) {
        PriorityQueue<R> lastFirst = new PriorityQueue<>(order.reversed());
        rows.forEach(row -> {
            if (lastFirst.size() < count || order.compare(row, lastFirst.element()) < 0) {
                lastFirst.add(row);
                if (lastFirst.size() > count) {
                    lastFirst.remove();
                }
            }
        });
        return lastFirst.stream().sorted(order).toList();
    }
}
