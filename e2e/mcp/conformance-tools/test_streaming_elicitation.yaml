description: A query that needs approval, for the scenario server-stateless.
sql: SELECT sum(amount), max(category) FROM sales.orders
