"""A language model rewords pairs, and each domain's guard keeps only what means the same."""
