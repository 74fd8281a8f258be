"""Estimating without labels how far each labelling source can be trusted."""
