"""Frames, modulation, pilots and combining."""
