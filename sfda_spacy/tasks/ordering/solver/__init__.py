"""From probabilities for pairs to one consistent order."""
