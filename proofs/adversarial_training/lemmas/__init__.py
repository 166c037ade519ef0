"""What the results share: the lemmas of the correct proofs."""
