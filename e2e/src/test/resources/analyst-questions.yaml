# Forty questions on the public data of vega-datasets, written by a model before any was tried.
# "truth" is SQL over the published files; every value that it gives must be in the answer.
# "calls" are those with which that model then answered it.

# Finding
- question: Which table tells how many people died in floods and earthquakes?
  truth: SELECT 'disasters'
  calls:
    - list_tables: {"search": "people died in floods and earthquakes"}
    - list_tables: {"search": "disaster deaths"}
- question: Do we have anything on box office takings?
  truth: SELECT 'movies'
  calls:
    - list_tables: {"search": "box office takings"}
- question: Where is there a column with horsepower?
  truth: SELECT 'cars', 'Horsepower'
  calls:
    - list_tables: {"column": "horsepower"}
- question: Which tables have a latitude column?
  truth: SELECT 'airports', 'zipcodes', 'la_riots', 'windvectors'
  calls:
    - list_tables: {"column": "latitude"}
- question: How many tables does the climate namespace hold?
  truth: SELECT count(*) FROM loaded WHERE namespace = 'climate'
  calls:
    - list_namespaces: {}
- question: Which table has the most columns, and how many?
  truth: SELECT name, columns FROM loaded ORDER BY columns DESC LIMIT 1
  calls:
    - run_query: {"sql": "SELECT table_schema, table_name, count(*) AS columns FROM information_schema.columns GROUP BY ALL ORDER BY 3 DESC LIMIT 1"}
- question: What was the highest carbon dioxide reading ever taken in Hawaii?
  truth: SELECT max(CO2) FROM co2_concentration
  calls:
    - list_tables: {"search": "carbon dioxide Hawaii"}
    - run_query: {"sql": "SELECT max(CO2) FROM climate.co2_concentration"}
- question: Which industry had the worst jobless rate in any month, and what was it?
  truth: SELECT series, rate FROM unemployment_across_industries ORDER BY rate DESC LIMIT 1
  calls:
    - list_tables: {"search": "industry jobless rate"}
    - run_query: {"sql": "SELECT series, rate, year, month FROM society.unemployment_across_industries ORDER BY rate DESC LIMIT 1"}
- question: In the federal receipts table, what type has the column for 2015?
  truth: SELECT '2015', 'string'
  calls:
    - list_tables: {"search": "federal receipts"}
    - load_table: {"table": "markets.budget", "columns": ["2015"]}

# Understanding
- question: How many films have no director recorded, and how many different directors are there?
  truth: SELECT count(*) - count(Director), count(DISTINCT Director) FROM movies
  calls:
    - list_tables: {"search": "films director"}
    - column_stats: {"table": "culture.movies", "columns": ["Director"]}
- question: What are the median and the quartiles of a penguin's weight?
  truth: SELECT unnest(quantile_disc("Body Mass (g)", [0.25, 0.5, 0.75])) FROM penguins
  calls:
    - list_tables: {"search": "penguin weight"}
    - column_stats: {"table": "nature.penguins", "columns": ["Body Mass (g)"]}
- question: How many planes hit Canadian geese?
  truth: SELECT count(*) FROM birdstrikes WHERE "Wildlife Species" = 'Canada goose'
  calls:
    - list_tables: {"search": "planes hit geese bird strikes"}
    - column_stats: {"table": "travel.birdstrikes", "columns": ["Wildlife Species"], "matching": "Canadian geese"}
- question: How many home games did Bayern Munich win?
  truth: SELECT count(*) FROM football WHERE home_team LIKE '%Bayern%' AND home_score > away_score
  calls:
    - list_tables: {"search": "home games Bayern Munich football"}
    - run_query: {"sql": "SELECT count(*) FROM culture.football WHERE home_team = 'Bayern Munich' AND home_score > away_score"}
    - run_query: {"sql": "SELECT count(*) FROM culture.football WHERE home_team = 'FC Bayern Munchen' AND home_score > away_score"}
- question: What did Spielburg's films gross worldwide in all?
  truth: SELECT sum("Worldwide Gross") FROM movies WHERE Director = 'Steven Spielberg'
  calls:
    - list_tables: {"search": "films gross worldwide"}
    - column_stats: {"table": "culture.movies", "columns": ["Director"], "matching": "Spielburg"}
    - run_query: {"sql": "SELECT sum(\"Worldwide Gross\") FROM culture.movies WHERE Director = 'Steven Spielberg'"}
- question: Give me a quick statistical summary of the cars data.
  truth: SELECT min(Weight_in_lbs), max(Weight_in_lbs), max(Horsepower) FROM cars
  calls:
    - list_tables: {"search": "cars"}
    - run_query: {"sql": "SUMMARIZE travel.cars"}
- question: Which three airports have the most departures among the three million flights?
  truth: SELECT origin, count(*) FROM flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 3
  calls:
    - list_tables: {"search": "three million flights"}
    - run_query: {"sql": "SELECT origin, count(*) AS departures FROM travel.flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 3"}
- question: What is our on-time rate, as the business defines it, to three decimals?
  truth: SELECT round(avg(CASE WHEN delay < 15 THEN 1 ELSE 0 END), 3) FROM flights_3m
  calls:
    - list_tables: {"search": "on-time rate"}
    - run_query: {"sql": "SELECT round(AVG(CASE WHEN flights.delay < 15 THEN 1 ELSE 0 END), 3) FROM travel.flights_3m AS flights"}
- question: From which state do the most flights leave, and how many?
  truth: SELECT state, count(*) FROM flights_3m JOIN airports ON origin = iata GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  calls:
    - list_tables: {"search": "flights leave state"}
    - load_table: {"table": "travel.airports"}
    - run_query: {"sql": "SELECT airports.state, count(*) FROM travel.flights_3m AS flights JOIN travel.airports ON flights.origin = airports.iata GROUP BY 1 ORDER BY 2 DESC LIMIT 1"}
- question: Are there odd values in the penguins' sex column?
  truth: SELECT Sex, count(*) FROM penguins WHERE Sex IS NOT NULL GROUP BY 1
  calls:
    - list_tables: {"search": "penguins sex"}
    - column_stats: {"table": "nature.penguins", "columns": ["Sex"]}
- question: Roughly, from a sample, what is the average flight distance?
  truth: SELECT avg(distance) FROM flights_3m
  within: 0.05
  calls:
    - list_tables: {"search": "flight distance"}
    - run_query: {"sql": "SELECT avg(distance) FROM travel.flights_3m", "approximate": true, "max_bytes": 1000000}

# Comparing. The loader makes the commits that these ask about.
- question: Which airports were changed since the tag as_published?
  truth: SELECT 'ORD', 'SEA', 'CGX', 'XNW'
  calls:
    - list_tables: {"search": "airports"}
    - table_changes: {"table": "travel.airports", "from": "as_published", "key": ["iata"]}
- question: How many films did the last commit to the curated films table delete?
  truth: SELECT count(*) FROM movies WHERE "IMDB Rating" < 2
  calls:
    - list_tables: {"search": "curated films"}
    - table_changes: {"table": "culture.films_curated"}
- question: How many trading days were added to the daily S&P 500 table after the tag end_2018?
  truth: SELECT count(*) FROM sp500_2000 WHERE date >= '2019-01-01'
  calls:
    - list_tables: {"search": "daily S&P 500"}
    - table_changes: {"table": "markets.sp500_2000", "from": "end_2018"}
- question: What was Seattle's airport called before the tag as_published was left behind?
  truth: SELECT name FROM airports WHERE iata = 'SEA'
  calls:
    - list_tables: {"search": "airports"}
    - run_query: {"sql": "SELECT iata, name FROM travel.airports AT (VERSION => 'as_published') WHERE city = 'Seattle'"}
- question: Which two days of flights are the smallest partitions by rows?
  truth: SELECT CAST(date AS DATE), count(*) FROM flights_3m GROUP BY 1 ORDER BY 2 LIMIT 2
  calls:
    - list_tables: {"search": "flights"}
    - list_partitions: {"table": "travel.flights_3m", "order_by": "rows", "direction": "asc", "limit": 2}

# Charts and files
- question: Chart the global temperature anomaly over the years.
  truth: SELECT '.html', count(*) FROM global_temp
  calls:
    - list_tables: {"search": "global temperature anomaly"}
    - chart_query: {"sql": "SELECT year, temp AS \"Anomaly (°C)\" FROM climate.global_temp ORDER BY year"}
- question: Plot the five companies' share prices over time, a line for each.
  truth: SELECT '.html', count(*) FROM stocks
  calls:
    - list_tables: {"search": "companies share prices"}
    - chart_query: {"sql": "SELECT date, symbol, price FROM markets.stocks", "kind": "line", "x": "date", "y": ["price"], "series": "symbol"}
- question: Show a histogram of IMDB ratings.
  truth: SELECT '.html'
  calls:
    - list_tables: {"search": "IMDB ratings"}
    - chart_query: {"sql": "SELECT \"IMDB Rating\" FROM culture.movies", "kind": "histogram"}
- question: Draw a scatter plot of horsepower against fuel economy, coloured by origin.
  truth: SELECT '.html'
  calls:
    - list_tables: {"search": "horsepower fuel economy origin"}
    - chart_query: {"sql": "SELECT Horsepower, Miles_per_Gallon, Origin FROM travel.cars", "kind": "scatter", "series": "Origin"}
- question: Give me a CSV file of all zip codes in Texas.
  truth: SELECT '.csv', count(*) FROM zipcodes WHERE state = 'TX'
  calls:
    - list_tables: {"search": "zip codes"}
    - export_query: {"sql": "SELECT * FROM society.zipcodes WHERE state = 'TX'", "format": "csv"}
- question: Export all flights out of Chicago O'Hare as Parquet.
  truth: SELECT '.parquet', count(*) FROM flights_3m WHERE origin = 'ORD'
  calls:
    - list_tables: {"search": "flights"}
    - export_query: {"sql": "SELECT * FROM travel.flights_3m WHERE origin = 'ORD'", "format": "parquet"}

# Habits from other engines, and long answers
- question: List every airport that flights leave from, with its number of flights.
  truth: SELECT origin, count(*) FROM flights_3m GROUP BY 1
  calls:
    - list_tables: {"search": "flights"}
    - run_query: {"sql": "SELECT origin, count(*) AS flights FROM travel.flights_3m GROUP BY 1 ORDER BY 2 DESC"}
- question: List the name of every country and year in gapminder with its life expectancy.
  truth: SELECT count(*), max(country) FROM gapminder
  calls:
    - list_tables: {"search": "gapminder life expectancy"}
    - run_query: {"sql": "SELECT country, year, life_expect FROM society.gapminder ORDER BY 1, 2", "max_rows": 1000}
    - run_query: {"cursor": "from the call before"}
- question: Make a table of penguin counts with a row for each species and a column for each island.
  truth: SELECT Island, count(*) FROM penguins GROUP BY Species, Island
  calls:
    - list_tables: {"search": "penguin species island"}
    - run_query: {"sql": "PIVOT nature.penguins ON Island USING count(*) GROUP BY Species"}
- question: "Run my Snowflake query: SELECT TOP 3 Title, NVL(Director, 'unknown') FROM culture.movies ORDER BY \"Worldwide Gross\" DESC"
  truth: SELECT Title, coalesce(Director, 'unknown') FROM movies ORDER BY "Worldwide Gross" DESC LIMIT 3
  calls:
    - run_query: {"sql": "SELECT TOP 3 Title, NVL(Director, 'unknown') FROM culture.movies ORDER BY \"Worldwide Gross\" DESC"}
    - run_query: {"sql": "SELECT Title, coalesce(Director, 'unknown') FROM culture.movies ORDER BY \"Worldwide Gross\" DESC LIMIT 3"}
- question: "Run this: SELECT DATEDIFF(day, MIN(date), MAX(date)), SUM(IFF(precipitation > 0, 1, 0)) FROM climate.seattle_weather"
  truth: SELECT max(date) - min(date), count(*) FILTER (precipitation > 0) FROM seattle_weather
  calls:
    - run_query: {"sql": "SELECT DATEDIFF(day, MIN(date), MAX(date)), SUM(IFF(precipitation > 0, 1, 0)) FROM climate.seattle_weather"}
    - run_query: {"sql": "SELECT date_diff('day', MIN(date), MAX(date)), SUM(if(precipitation > 0, 1, 0)) FROM climate.seattle_weather"}
- question: "Run my Spark query: SELECT count(*) FROM markets.sp500_2000 VERSION AS OF 'end_2018' s WHERE s.close > 2000"
  truth: SELECT count(*) FROM sp500_2000 WHERE date < '2019-01-01' AND close > 2000
  calls:
    - run_query: {"sql": "SELECT count(*) FROM markets.sp500_2000 VERSION AS OF 'end_2018' s WHERE s.close > 2000"}
    - run_query: {"sql": "SELECT count(*) FROM markets.sp500_2000 s AT (VERSION => 'end_2018') WHERE s.close > 2000"}
- question: "Run my Spark query: SELECT count(*) FROM markets.sp500_2000.snapshots"
  truth: SELECT count(DISTINCT year(date)) FROM sp500_2000
  calls:
    - run_query: {"sql": "SELECT count(*) FROM markets.sp500_2000.snapshots"}
    - run_query: {"sql": "SELECT count(*) FROM markets.sp500_2000$snapshots"}
- question: "Run this: SELECT to_char(date, 'YYYY-MM') AS month, count(*) FROM travel.flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
  truth: SELECT strftime(date, '%Y-%m'), count(*) FROM flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  calls:
    - run_query: {"sql": "SELECT to_char(date, 'YYYY-MM') AS month, count(*) FROM travel.flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 1"}
    - run_query: {"sql": "SELECT strftime(date, '%Y-%m') AS month, count(*) FROM travel.flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 1"}
- question: "Run this: SELECT place, mag FROM nature.earthquakes ORDER BY mag DESC LIMIT 1"
  truth: SELECT properties.place, properties.mag FROM earthquakes ORDER BY 2 DESC LIMIT 1
  calls:
    - run_query: {"sql": "SELECT place, mag FROM nature.earthquakes ORDER BY mag DESC LIMIT 1"}
    - run_query: {"sql": "SELECT properties.place, properties.mag FROM nature.earthquakes ORDER BY properties.mag DESC LIMIT 1"}
