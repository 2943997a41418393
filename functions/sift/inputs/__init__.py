"""Finding the results in a caller's JSON, a provider's reply or a user's file."""
