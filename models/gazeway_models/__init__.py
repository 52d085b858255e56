"""The science: pixels to observations to zones, events and scores."""
