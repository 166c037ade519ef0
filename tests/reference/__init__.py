"""A second evaluator of terms, on fractions and mpmath. It shares only the tree with the code under test."""

import os

# Set it to 20, say, for twenty times as many random cases.
EXAMPLES = int(os.environ.get("THEORYCHECK_EXAMPLES", "1"))
