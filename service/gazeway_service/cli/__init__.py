"""The gazeway command."""
