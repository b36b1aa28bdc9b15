"""Telling what an object is from its echoes. See docs/recognition.md."""
