"""Makes profiles and models from labelled recordings."""
