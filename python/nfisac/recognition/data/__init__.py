"""Labelled echoes: recipes, the simulation of samples, and their storage."""
