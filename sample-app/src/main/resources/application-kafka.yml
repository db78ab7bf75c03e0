# The catalogue is a compacted Kafka topic, and there is no database.
spring:
  autoconfigure.exclude: org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration
  kafka:
    bootstrap-servers: 127.0.0.1:9092
    admin.operation-timeout: 15s
    # Someone is waiting for each write, so it fails in seconds and not in minutes.
    producer.properties: { max.block.ms: 5000, request.timeout.ms: 5000, delivery.timeout.ms: 10000 }

colql.tables.products.source:
  query: ""
  topic: products
  # A bad message stays in the topic, and would otherwise stop every later start.
  on-error: skip

logging.level.org.apache.kafka: warn
