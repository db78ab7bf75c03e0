package io.colql.feed;

import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import io.colql.feed.Follower.OnError;
import io.colql.source.ValueCases;
import io.colql.source.ValueCases.Case;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Each value must be the same from the feed's load and from its stream. */
@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedValuesTest extends PostgresFixture {
    private int tables;

    @Test
    void takesTheValuesOfEverySource() throws Exception {
        for (Case each : ValueCases.all().toList()) {
            String sqlType = each.sqlType().isEmpty() ? "text" : each.sqlType();
            String name = publish(sqlType);
            String insert = "insert into " + name + " values (1, '" + each.text() + "')";
            each.check(() -> follow(name, each.schema(), insert).get(0));
            each.check(() -> follow(name, each.schema()).get(0));
        }
    }

    @Test
    void paddingGoesFromDomainsAndArraysOfThem() {
        sql("create domain code as char(5); create domain codes as code[]");
        for (String sqlType : List.of("code", "code[]", "codes")) {
            boolean array = !sqlType.equals("code");
            Schema schema = Schema.builder()
                    .column("id", "int32")
                    .column("v", array ? "list(string)" : "string")
                    .build();
            String name = publish(sqlType);
            String insert = "insert into " + name + " values (1, '" + (array ? "{a}" : "a") + "')";
            List<Object> values = new ArrayList<>(follow(name, schema, insert));
            values.addAll(follow(name, schema));
            assertThat(values).as(sqlType).hasSize(2).containsOnly(array ? List.of("a") : "a");
        }
    }

    private String publish(String sqlType) {
        String name = "cells" + tables++;
        sql("create table %s (id int primary key, v %s); alter publication colql add table %1$s"
                .formatted(name, sqlType));
        return name;
    }

    /** Returns the column {@code v} after the load and some writes, or throws what stopped the feed. */
    private List<Object> follow(String name, Schema schema, String... writes) {
        ColTable<Row> table = ColTable.builder(schema).key("id").build();
        try (Follower follower = start(table, PostgresFeed.of(database(), name).zone(ValueCases.ZONE), OnError.STOP)) {
            Await.done(follower.catchUp());
            for (String write : writes) {
                sql(write);
                Await.done(follower.catchUp());
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof FeedException refusal ? refusal : e;
        }
        return table.query().stream().map(row -> row.get("v")).toList();
    }
}
