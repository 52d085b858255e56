"""Turns pictures into observations of the driver."""
