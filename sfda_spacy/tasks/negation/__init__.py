"""Negation: is this mention negated?"""
