"""Adversarial training of linear classifiers, as a numerical library."""
