"""Asking a language model: two back ends behind one client, and a cache of their replies."""
