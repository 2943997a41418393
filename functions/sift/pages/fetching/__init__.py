"""Fetching a URL that a stranger chose, from a server that may be hostile."""
