"""Comparing a scholarly reference with its record."""
