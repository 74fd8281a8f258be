"""The labelling loop with gold labels in the place of a person, and its learning curves."""
