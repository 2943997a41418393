"""Checking papers against a local index of retractions."""
