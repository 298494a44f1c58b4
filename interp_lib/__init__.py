"""Exact, fast interpretation of tabular models."""
