"""What the gateway does in the background: hand out jobs, score results, tidy up."""
