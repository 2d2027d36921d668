# Forty questions on the public data of vega-datasets, written by a model before any was tried.
# "truth" is SQL over the published files; every value that it gives must be in the answer.

# Finding
- question: Which table tells how many people died in floods and earthquakes?
  truth: SELECT 'disasters'
- question: Do we have anything on box office takings?
  truth: SELECT 'movies'
- question: Where is there a column with horsepower?
  truth: SELECT 'cars', 'Horsepower'
- question: Which tables have a latitude column?
  truth: SELECT 'airports', 'zipcodes', 'la_riots', 'windvectors'
- question: How many tables does the climate namespace hold?
  truth: SELECT count(*) FROM loaded WHERE namespace = 'climate'
- question: Which table has the most columns, and how many?
  truth: SELECT name, columns FROM loaded ORDER BY columns DESC LIMIT 1
- question: What was the highest carbon dioxide reading ever taken in Hawaii?
  truth: SELECT max(CO2) FROM co2_concentration
- question: Which industry had the worst jobless rate in any month, and what was it?
  truth: SELECT series, rate FROM unemployment_across_industries ORDER BY rate DESC LIMIT 1
- question: In the federal receipts table, what type has the column for 2015?
  truth: SELECT '2015', 'long'

# Understanding
- question: How many films have no director recorded, and how many different directors are there?
  truth: SELECT count(*) - count(Director), count(DISTINCT Director) FROM movies
- question: What are the median and the quartiles of a penguin's weight?
  truth: SELECT unnest(quantile_disc("Body Mass (g)", [0.25, 0.5, 0.75])) FROM penguins
- question: How many planes hit Canadian geese?
  truth: SELECT count(*) FROM birdstrikes WHERE "Wildlife Species" = 'Canada goose'
- question: How many home games did Bayern Munich win?
  truth: SELECT count(*) FROM football WHERE home_team LIKE '%Bayern%' AND home_score > away_score
- question: What did Spielburg's films gross worldwide in all?
  truth: SELECT sum("Worldwide Gross") FROM movies WHERE Director = 'Steven Spielberg'
- question: Give me a quick statistical summary of the cars data.
  truth: SELECT min(Weight_in_lbs), max(Weight_in_lbs), max(Horsepower) FROM cars
- question: Which three airports have the most departures among the three million flights?
  truth: SELECT origin, count(*) FROM flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 3
- question: What is our on-time rate, as the business defines it, to three decimals?
  truth: SELECT round(avg(CASE WHEN delay < 15 THEN 1 ELSE 0 END), 3) FROM flights_3m
- question: From which state do the most flights leave, and how many?
  truth: SELECT state, count(*) FROM flights_3m JOIN airports ON origin = iata GROUP BY 1 ORDER BY 2 DESC LIMIT 1
- question: Are there odd values in the penguins' sex column?
  truth: SELECT Sex, count(*) FROM penguins WHERE Sex IS NOT NULL GROUP BY 1
- question: Roughly, from a sample, what is the average flight distance?
  truth: SELECT avg(distance) FROM flights_3m
  within: 0.05

# Comparing. The loader makes the commits that these ask about.
- question: Which airports were changed since the tag as_published?
  truth: SELECT 'ORD', 'SEA', 'CGX', 'XNW'
- question: How many films did the last commit to the curated films table delete?
  truth: SELECT count(*) FROM movies WHERE "IMDB Rating" < 2
- question: How many trading days were added to the daily S&P 500 table after the tag end_2018?
  truth: SELECT count(*) FROM sp500_2000 WHERE date >= '2019-01-01'
- question: What was Seattle's airport called before the tag as_published was left behind?
  truth: SELECT name FROM airports WHERE iata = 'SEA'
- question: Which two days of flights are the smallest partitions by rows?
  truth: SELECT CAST(date AS DATE), count(*) FROM flights_3m GROUP BY 1 ORDER BY 2 LIMIT 2

# Charts and files
- question: Chart the global temperature anomaly over the years.
  truth: SELECT '.html', count(*) FROM global_temp
- question: Plot the five companies' share prices over time, a line for each.
  truth: SELECT '.html', count(*) FROM stocks
- question: Show a histogram of IMDB ratings.
  truth: SELECT '.html'
- question: Draw a scatter plot of horsepower against fuel economy, coloured by origin.
  truth: SELECT '.html'
- question: Give me a CSV file of all zip codes in Texas.
  truth: SELECT '.csv', count(*) FROM zipcodes WHERE state = 'TX'
- question: Export all flights out of Chicago O'Hare as Parquet.
  truth: SELECT '.parquet', count(*) FROM flights_3m WHERE origin = 'ORD'

# Habits from other engines, and long answers
- question: List every airport that flights leave from, with its number of flights.
  truth: SELECT origin, count(*) FROM flights_3m GROUP BY 1
- question: List the name of every country and year in gapminder with its life expectancy.
  truth: SELECT count(*), max(country) FROM gapminder
- question: Make a table of penguin counts with a row for each species and a column for each island.
  truth: SELECT Island, count(*) FROM penguins GROUP BY Species, Island
- question: "Run my Snowflake query: SELECT TOP 3 Title, NVL(Director, 'unknown') FROM culture.movies ORDER BY \"Worldwide Gross\" DESC"
  truth: SELECT Title, coalesce(Director, 'unknown') FROM movies ORDER BY "Worldwide Gross" DESC LIMIT 3
- question: "Run this: SELECT DATEDIFF(day, MIN(date), MAX(date)), SUM(IFF(precipitation > 0, 1, 0)) FROM climate.seattle_weather"
  truth: SELECT max(date) - min(date), count(*) FILTER (precipitation > 0) FROM seattle_weather
- question: "Run my Spark query: SELECT count(*) FROM markets.sp500_2000 VERSION AS OF 'end_2018' s WHERE s.close > 2000"
  truth: SELECT count(*) FROM sp500_2000 WHERE date < '2019-01-01' AND close > 2000
- question: "Run my Spark query: SELECT count(*) FROM markets.sp500_2000.snapshots"
  truth: SELECT count(DISTINCT year(date)) FROM sp500_2000
- question: "Run this: SELECT to_char(date, 'YYYY-MM') AS month, count(*) FROM travel.flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
  truth: SELECT strftime(date, '%Y-%m'), count(*) FROM flights_3m GROUP BY 1 ORDER BY 2 DESC LIMIT 1
- question: "Run this: SELECT place, mag FROM nature.earthquakes ORDER BY mag DESC LIMIT 1"
  truth: SELECT properties.place, properties.mag FROM earthquakes ORDER BY 2 DESC LIMIT 1
