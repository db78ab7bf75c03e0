server: { address: 127.0.0.1, port: 0 }
spring:
  main.banner-mode: "off"
  threads.virtual.enabled: true
logging.level.root: warn
management:
  endpoints.web.exposure.include: colql, colqlui, health, metrics
  endpoint.health.show-details: always

colql:
  endpoint.actions: refresh
  tables:
    customers:
      source.query: select * from customers
    countries:
      columns: { code: string, Full Name: string }
      source.location: classpath:countries.csv
      unique-indexes: code
    visits:
      snapshot.path: ${compat.folder:target}/visits.colql
