"""The loops and processes that take jobs."""
