"""The club's book: results, standings, debts, ratings, reviews and the export."""
