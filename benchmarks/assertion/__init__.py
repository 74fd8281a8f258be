"""Assertion and `sfda find`, beside medspaCy."""
