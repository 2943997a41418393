"""What is checked about a result apart from its tier."""
