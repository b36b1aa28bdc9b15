"""Comparisons of methods, and the papers' tables and figures."""
