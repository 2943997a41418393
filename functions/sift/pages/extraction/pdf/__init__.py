"""Reading a PDF. `child`, `glyphs` and `annotations` run in a process of their own."""
