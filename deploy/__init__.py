"""Ways to run Gazeway as a cluster. See docs/deploy.md."""
