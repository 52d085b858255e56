"""People and their data: the gateway, its store and the command line."""
