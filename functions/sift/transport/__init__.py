"""Calls to other services, each of which ends inside a deadline."""
