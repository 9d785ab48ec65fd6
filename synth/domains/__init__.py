"""Domains: each is a problem sampler with its rules, error types and wording."""
