"""Turns gaze angles into cabin zones."""
