"""Reading a PDF. `child` and `glyphs` run in a process of their own, and import nothing of sift."""
