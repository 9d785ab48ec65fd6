"""What is done with a finished dataset: verify, audit, report and export it."""
