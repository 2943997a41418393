"""Verdicts known in advance for well-known hosts."""
