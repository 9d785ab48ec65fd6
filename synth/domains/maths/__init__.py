"""What `algebra` and `arithmetic` share: written formulas, and steps over them."""
