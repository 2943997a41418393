"""Search and extract in Tavily's format, for apps that can only be given another URL."""
