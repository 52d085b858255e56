"""Reads video files."""
