"""Measurements of the package. They need a checkout: `python -m benchmarks.NAME`."""
