"""Standings, debts, ratings and past games."""
