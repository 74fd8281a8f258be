"""Learning rules from a model's answers, or from labels."""
