"""The review page: what the agents were given, and corrections to it."""
