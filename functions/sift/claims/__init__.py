"""Checking a claim against its sources: the evidence for it, and the finding."""
