package io.colql.spring.notrecord;

import io.colql.ColqlTable;

@ColqlTable
public class Invoice {}
