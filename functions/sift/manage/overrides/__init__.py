"""Editing the overrides: what an operator types, imports and exports."""
