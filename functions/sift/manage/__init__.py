"""What an operator does to a set-up: overrides, keys, reports and explanations."""
