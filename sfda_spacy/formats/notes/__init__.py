"""Formats that hold notes and no annotations."""
