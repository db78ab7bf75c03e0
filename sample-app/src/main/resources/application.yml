spring:
  application.name: colql-sample
  main.banner-mode: "off"
  jackson.deserialization:
    fail-on-unknown-properties: true
    accept-float-as-int: false
    fail-on-numbers-for-enums: true

# Nothing here asks for a password, so only this machine may connect.
server.address: 127.0.0.1

management.endpoints.web.exposure.include: health, metrics, colql, colqlui

sample.orders: 1000000
