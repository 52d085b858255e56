"""When a clip was filmed and how the car moved, from the clip and the files beside it."""
