"""Checking URLs against Google's lists of unsafe pages."""
