"""What a solver can say of each step of a solution as written: refuted, proved, or neither."""

from synth.solutions.refuting.proofs import Proofs, prove_steps

__all__ = ["Proofs", "prove_steps"]
