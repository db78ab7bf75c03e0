databaseChangeLog:
  - changeSet:
      id: customers
      author: test
      changes:
        - sqlFile:
            path: db/migration/V1__customers.sql
