"""Assertion: does the patient have what a mention names?"""
