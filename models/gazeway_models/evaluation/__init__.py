"""Compares the zone methods on labelled recordings."""
