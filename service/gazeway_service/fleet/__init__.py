"""What a fleet manages, and what it is told."""
