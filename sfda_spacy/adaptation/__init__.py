"""The parts that a recipe composes, and the run that they share."""
