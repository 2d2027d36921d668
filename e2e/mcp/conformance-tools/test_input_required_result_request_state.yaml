description: A query that needs approval, for the scenario input-required-result-request-state.
sql: SELECT sum(amount), max(category) FROM sales.orders
