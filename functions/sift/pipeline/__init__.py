"""The stages that a request passes through, in order, and their budgets."""
