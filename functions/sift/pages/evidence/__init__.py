"""What a page's markup shows about its publisher."""
