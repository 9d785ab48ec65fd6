"""From options to a dataset: specs, the pipeline, rewording, and runs that can be resumed."""
