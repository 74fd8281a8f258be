"""Readers of corpora as their makers published them. Each turns files into rows for JSONL.

docs/reproduce.md says which of them have never been run on the published files.
"""
