"""What `algebra` and `arithmetic` share: written formulas, steps over them, and a guard."""
