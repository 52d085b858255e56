"""Live WebRTC streams: in from a vehicle, and decisions back out."""
