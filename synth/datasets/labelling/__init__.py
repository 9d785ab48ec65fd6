"""`label`: the errors that real solutions make, each with the evidence for it."""
