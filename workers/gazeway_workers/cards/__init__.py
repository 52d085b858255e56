"""A dashcam's card: its names, channels, times and repeats."""
