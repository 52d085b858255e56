"""Turns zones into glances, events and a score."""
