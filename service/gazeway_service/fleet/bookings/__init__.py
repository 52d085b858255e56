"""Imports the export of a booking system: match its rows, plan the steps, and store them."""
