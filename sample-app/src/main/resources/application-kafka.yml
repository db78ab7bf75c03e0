# The catalogue is in two compacted Kafka topics, and there is no database.
spring:
  autoconfigure.exclude: org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration
  kafka:
    bootstrap-servers: 127.0.0.1:9092
    admin.operation-timeout: 15s
    # Someone is waiting for each write, so it fails in seconds and not in minutes.
    producer.properties: { max.block.ms: 5000, request.timeout.ms: 5000, delivery.timeout.ms: 10000 }

# A bad message stays in its topic, so unless it is skipped it stops every later start.
colql.tables:
  products.source: { query: "", topic: products, on-error: skip }
  inventory.source: { query: "", topic: inventory, on-error: skip }

logging.level.org.apache.kafka: warn
