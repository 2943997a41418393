"""What a URL says, and where it really leads, as far as can be told with no network."""
