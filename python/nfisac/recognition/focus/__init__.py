"""The physics before the default classifier's network: find each object, and picture it."""
