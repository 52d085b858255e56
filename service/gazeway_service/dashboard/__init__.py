"""The dashboard: static pages that use only the public API, and its demo fleet."""
