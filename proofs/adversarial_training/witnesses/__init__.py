"""Flows that meet every premise of Theorem 1, and on which a printed step fails."""
