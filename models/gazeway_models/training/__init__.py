"""Makes profiles and forests from labelled recordings."""
