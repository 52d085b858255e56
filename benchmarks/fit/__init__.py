"""Fits the constants of the vision and the zones, and scores each on people that it did not see."""
