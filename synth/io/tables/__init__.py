"""Users' files of rows, read as people really save them."""
