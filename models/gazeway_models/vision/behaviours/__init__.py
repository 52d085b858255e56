"""What the driver holds and wears."""
