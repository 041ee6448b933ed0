"""Taking the data home: tidy tables, a report, and a game as a web page."""
