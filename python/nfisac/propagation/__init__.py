"""Spherical-wave paths and noise."""
