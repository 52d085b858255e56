"""The steps of a clip: survey, watch, look again, evidence."""
