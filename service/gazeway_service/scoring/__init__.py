"""The scorer: from a timeline and its assignments to events and scores."""
