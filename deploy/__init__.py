"""Ways to run Gazeway as a cluster. See docs/reference/deploy.md."""
