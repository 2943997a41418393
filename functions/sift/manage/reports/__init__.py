"""Questions asked of the observation log."""
