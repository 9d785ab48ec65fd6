"""First-order formulas: read from text, and written out over a finite cast for the verifier."""
