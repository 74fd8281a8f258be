"""Benchmarks for named entities."""
