"""The agent: watches the driver in the vehicle, and sends only what it has observed."""
