"""Users' own traces of agents: reading them, and refuting what needs no model."""

from synth.solutions.episodes.proofs import prove_episode
from synth.solutions.episodes.traces import Trace, find_trace

__all__ = ["Trace", "find_trace", "prove_episode"]
