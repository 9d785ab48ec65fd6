"""Every kind of scorer, behind one interface."""
