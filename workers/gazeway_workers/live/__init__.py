"""A stream as it comes, for live streams and for the agent."""
