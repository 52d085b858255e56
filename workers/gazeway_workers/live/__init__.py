"""A camera as it runs: the one live session, and the tracking and pictures that feed it."""
