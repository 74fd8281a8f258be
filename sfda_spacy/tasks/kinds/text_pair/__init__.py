"""Tasks that give one label to a pair of texts."""
