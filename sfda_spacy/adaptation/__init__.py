"""The parts that a recipe composes."""
