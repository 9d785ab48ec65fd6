"""What every layer shares: chains, options, errors, seeding and worker processes."""
