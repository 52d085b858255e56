"""Finds the face, and measures the head and the mouth."""
