"""From a claim to a result."""
