"""The one planner for a dashcam's card: its names, channels, times and GPS.

`plan` decides from a listing, and asks for the few `facts` that names cannot give. A `folder` on
this machine answers at once. A browser has a worker answer, from `pieces` of its files.
"""
