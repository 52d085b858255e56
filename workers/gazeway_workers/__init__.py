"""Work in flight: video, queues and the worker loop."""
