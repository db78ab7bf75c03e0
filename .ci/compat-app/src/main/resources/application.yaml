server: { address: 127.0.0.1, port: 0 }
spring:
  main.banner-mode: "off"
  jpa: { defer-datasource-initialization: true, open-in-view: false }
  threads.virtual.enabled: true
logging.level: { root: warn, org.hibernate: "off", org.apache.catalina: "off" }
management:
  endpoints.web.exposure.include: colql, colqlui, health, metrics
  endpoint.health:
    show-details: always
    probes.enabled: true
    group.readiness.include: readinessState, colql
  health.colql.enabled: "on"

colql:
  endpoint.actions: refresh
  tables:
    books:
      source.bean: allBooks
    customers:
      source.query: select * from customers
    countries:
      columns: { code: string, Full Name: string }
      source.location: classpath:countries.csv
      unique-indexes: code
    products:
      columns: { ID: int32, NAME: string }
      source.bean: productFeed
    notes:
      columns: { id: int32, text: string }
      key: id
      source:
        query: select * from notes
        changes: { query: "select * from notes where updated_at >= ?", column: updated_at }
    visits:
      snapshot.path: ${compat.folder:target}/visits.colql
