"""Logic's second family of problems: several people, relations, quantifiers and cases."""
