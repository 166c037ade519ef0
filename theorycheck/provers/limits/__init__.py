"""Limits and rates, by asymptotic expansions with exact remainders.

`tails` keeps track of what holds for all large t, `scales` orders the rates of growth, `series` does arithmetic on
expansions, `functions` expands each operation, and `goals` turns a limit or a rate into the sign of an expansion.
"""
