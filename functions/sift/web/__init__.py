"""Pages for a browser: the audit that is sent to a colleague, and the review page."""
