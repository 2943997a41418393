"""Reading strangers' URLs, text and JSON."""
