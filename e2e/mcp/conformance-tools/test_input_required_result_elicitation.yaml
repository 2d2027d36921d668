description: A query that needs approval, for the scenario input-required-result-result-type.
sql: SELECT sum(amount), max(category) FROM sales.orders
