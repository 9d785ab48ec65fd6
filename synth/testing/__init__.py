"""The property suite that every domain must pass. It needs the extra `testing`."""

from synth.testing.properties import check_domain

__all__ = ["check_domain"]
