package io.colql.spring.twins;

import io.colql.ColqlTable;

public interface Twins {
    @ColqlTable("twins")
    record First(int id) {}

    @ColqlTable("twins")
    record Second(int id) {}
}
