spring.kafka.bootstrap-servers: ${compat.kafka}

colql.tables:
  prices:
    columns: { sku: string, amount: decimal(2), at: timestamp }
    key: sku
    source: { topic: prices, startup: background }
  stock:
    columns: { sku: string, units: int32 }
    key: sku
    source: { postgres-table: stock, data-source: postgres }
