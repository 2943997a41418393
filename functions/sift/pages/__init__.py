"""Reading web pages: fetching them, and taking out their text and their evidence."""
