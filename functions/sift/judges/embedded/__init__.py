"""The small linear model that judges with no network."""
