"""The trusted checker. It sees only what a row stores, and imports no generator."""
