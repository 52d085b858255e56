"""Measures the eyes: how well they are seen, how open they are, and where they look."""
