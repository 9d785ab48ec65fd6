"""Which individuals belong in which places: a firm is left, and a person leaves it."""

from collections.abc import Hashable, Sequence

from synth.domains.first_order.syntax import Formula, atoms, constants


class Sorts:
    """Two places are of one sort if the same individual, or one formula's variable, fills both."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self._parents: dict[Hashable, Hashable] = {}
        self._reflexive: set[str] = set()
        for number, formula in enumerate(formulas):
            named = constants(formula)
            for _, predicate, arguments in atoms(formula):
                if _repeats(arguments):
                    self._reflexive.add(predicate)
                for place, name in enumerate(arguments):
                    filler = name if name in named else (number, name)
                    self._parents[self._sort(filler)] = self._sort((predicate, place))

    def fits(self, atom: Formula) -> bool:
        """Whether each individual is of its place's sort. No proof needs any other atom."""
        places = enumerate(atom[2])
        return all(self._sort(name) == self._sort((atom[1], place)) for place, name in places)

    def invites(self, atom: Formula) -> bool:
        """Whether it fits, and relates someone to themselves only if some formula does so."""
        return self.fits(atom) and (atom[1] in self._reflexive or not _repeats(atom[2]))

    def _sort(self, member: Hashable) -> Hashable:
        while self._parents.get(member, member) != member:
            member = self._parents[member]
        return member


def _repeats(arguments: Sequence[str]) -> bool:
    return len(set(arguments)) < len(arguments)
