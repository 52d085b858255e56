"""Reads the files that people bring: tables, labels, speeds and settings."""
