"""From options to a dataset: specs, the pipeline, rewording, and runs that can be resumed.

Its modules import `synth.solutions` only where a file is read, so that the first row comes sooner.
"""
