"""The ways onto a vehicle's timeline: uploads, observation tables and live streams."""
