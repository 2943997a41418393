"""A report in any format as Markdown, with the place in its file of each line."""
