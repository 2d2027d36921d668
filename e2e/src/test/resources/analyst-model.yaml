# What a business might say of the flights among the public tables.
version: "0.1.1"
semantic_model:
  - name: flying
    datasets:
      - name: flights
        source: travel.flights_3m
        ai_context: This is the full set; the other flights tables are samples of it. Delays are in minutes.
      - name: airports
        source: travel.airports
        primary_key: [iata]
    relationships:
      - {name: leaves_from, from: flights, to: airports, from_columns: [origin], to_columns: [iata]}
    metrics:
      - name: on_time_rate
        description: The share of flights that are less than 15 minutes late
        expression:
          dialects:
            - {dialect: ANSI_SQL, expression: AVG(CASE WHEN flights.delay < 15 THEN 1 ELSE 0 END)}
