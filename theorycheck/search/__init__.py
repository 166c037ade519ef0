"""The search for counterexamples. Nothing here is trusted: the kernel confirms each witness."""
