# The catalogue is in PostgreSQL, which the tables follow by logical replication.
spring:
  datasource:
    url: jdbc:postgresql://127.0.0.1:5432/postgres
    username: postgres
    hikari.connection-timeout: 5000
  sql.init: { platform: postgres, mode: always }

colql.tables:
  products.source: { query: "", postgres-table: products, publication: colql_sample }
  inventory.source: { query: "", postgres-table: inventory, publication: colql_sample }
