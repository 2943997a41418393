"""Checking a set-up part by part."""
