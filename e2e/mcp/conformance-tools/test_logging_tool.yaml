description: A query that logs nothing, for the scenario server-stateless.
sql: SELECT 1
