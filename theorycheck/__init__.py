"""A referee for machine-learning theory."""
