"""The SQL database, which is the truth."""
