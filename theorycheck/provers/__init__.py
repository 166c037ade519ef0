"""Methods that find proofs. Nothing here is trusted: each one calls the kernel's rules."""
