"""Benchmarks of `sfda terms`."""
