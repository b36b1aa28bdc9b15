"""Channel estimators."""
