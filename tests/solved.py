"""Problems of one competition family, for tests that find their answers in another way."""

from contextlib import suppress
from itertools import count, islice

from synth.core.errors import Redraw
from synth.domains.competition.families import Part, run


def solved(family, problems, levels=(1, 2, 3, 4, 5)):
    """Each problem's sheet, with the value of its answer."""

    def drawn():
        for seed in count():
            with suppress(Redraw):
                own = run(family, Part(family.name, seed), 0, levels[seed % len(levels)], None)
                yield own.sheet, own.answer.value

    return islice(drawn(), problems)


def given(sheet, name):
    return next(own.value for own in sheet.givens if own.name == name)


def givens(sheet):
    return [own.value for own in sheet.givens]


def conditions(sheet):
    return [own.stated for own in sheet.conditions]
