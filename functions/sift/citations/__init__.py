"""Finding the links that a document cites, and the line that each is written on."""
