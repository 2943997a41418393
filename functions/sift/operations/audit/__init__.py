"""Audit: check a report's claims, links and references. It takes files, so it has no route."""
