spring:
  application.name: colql-sample
  main.banner-mode: "off"
  jackson.deserialization:
    fail-on-unknown-properties: true
    fail-on-trailing-tokens: true
    accept-float-as-int: false
    fail-on-numbers-for-enums: true
  sql.init.platform: h2
  web.resources.cache.cachecontrol.no-cache: true

# Nothing here asks for a password, so only this machine may connect.
server.address: 127.0.0.1

management.endpoints.web.exposure.include: health, metrics, colql, colqlui

sample:
  orders: 1000000
  products: 2000

# The catalogue is in an embedded H2 database, which the tables poll each second.
colql.tables:
  products.source:
    query: select * from products
    changes:
      query: select * from products where updated_at >= ?
      column: updated_at
      deleted-column: deleted
  # Added to the record's indexes, for name:startsWithIgnoreCase at /tables/products/rows.
  products.sorted-indexes: lower(name)
  inventory.source:
    query: select * from inventory
    changes:
      query: select * from inventory where updated_at >= ?
      column: updated_at
      deleted-column: deleted
