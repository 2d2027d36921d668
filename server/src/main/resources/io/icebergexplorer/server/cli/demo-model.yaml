# The business meaning of the demo's tables, in the Apache Ossie format.
version: "0.1.1"
semantic_model:
  - name: office_supplies
    description: A shop that sells office supplies to companies.
    ai_context:
      instructions: Money is in US dollars, and days are in UTC.
    datasets:
      - name: orders
        source: sales.orders
        primary_key: [order_id]
        ai_context:
          synonyms: [purchases, sales, transactions]
          instructions: Cancelled orders stay in the table, and do not count as revenue.
        fields:
          - name: amount
            expression:
              dialects:
                - dialect: ANSI_SQL
                  expression: amount
            ai_context:
              synonyms: [order value, price paid]
          - name: coupon
            expression:
              dialects:
                - dialect: ANSI_SQL
                  expression: coupon
            ai_context:
              synonyms: [discount, promo code, voucher]
          - name: booked_amount
            expression:
              dialects:
                - dialect: ANSI_SQL
                  expression: CASE WHEN status <> 'cancelled' THEN amount END
            description: The amount, unless the order was cancelled
      - name: customers
        source: sales.customers
        primary_key: [customer_id]
        ai_context:
          synonyms: [accounts, buyers, clients]
          instructions: Leave out rows with _fivetran_deleted.
        fields:
          - name: segment
            expression:
              dialects:
                - dialect: ANSI_SQL
                  expression: segment
            ai_context:
              synonyms: [company size, tier]
      - name: shipments
        source: ops.shipments
        primary_key: [tracking_code]
        ai_context:
          synonyms: [deliveries, packages]
        fields:
          - name: cost
            expression:
              dialects:
                - dialect: ANSI_SQL
                  expression: cost
            ai_context:
              synonyms: [freight, shipping fee]
      - name: stock
        source: ops.inventory_cdc
        primary_key: [warehouse_id, sku]
        fields:
          - name: available
            expression:
              dialects:
                - dialect: ANSI_SQL
                  expression: on_hand - reserved
            description: Units that can still be sold
      - name: events
        source: web.events
        primary_key: [event_id]
        ai_context:
          synonyms: [clickstream, traffic, visits]
    relationships:
      - name: placed_by
        from: orders
        to: customers
        from_columns: [customer_id]
        to_columns: [customer_id]
      - name: ships
        from: shipments
        to: orders
        from_columns: [order_id]
        to_columns: [order_id]
      - name: clicked_by
        from: events
        to: customers
        from_columns: [customer_id]
        to_columns: [customer_id]
    metrics:
      - name: revenue
        expression:
          dialects:
            - dialect: ANSI_SQL
              expression: SUM(orders.booked_amount)
        description: What was ordered and not cancelled
        ai_context:
          synonyms: [turnover, takings]
      - name: average_order_value
        expression:
          dialects:
            - dialect: ANSI_SQL
              expression: AVG(orders.booked_amount)
        ai_context:
          synonyms: [AOV, basket size]
      - name: return_rate
        expression:
          dialects:
            - dialect: ANSI_SQL
              expression: AVG(CASE WHEN orders.status = 'returned' THEN 1 ELSE 0 END)
        description: The share of orders that came back
        ai_context:
          synonyms: [refund rate]
      - name: revenue_per_customer
        expression:
          dialects:
            - dialect: ANSI_SQL
              expression: SUM(orders.booked_amount) / COUNT(DISTINCT customers.customer_id)
        description: Over customers who ordered
