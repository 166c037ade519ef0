"""The trusted code: rules, cited facts, and exact evaluation."""
