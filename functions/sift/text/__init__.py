"""Cleaning, cutting and matching text that strangers wrote."""
