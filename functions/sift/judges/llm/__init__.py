"""Asking a language model, and remembering what it said."""
