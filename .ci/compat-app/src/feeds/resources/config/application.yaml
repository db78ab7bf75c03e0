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
  dishes:
    columns: { name: string, recipe: string }
    search-indexes: [name, recipe]
    sorted-indexes: name collate fr
    analyzers: { recipe: org.apache.lucene.analysis.en.EnglishAnalyzer }
  units:
    source: { data-source: postgres }
