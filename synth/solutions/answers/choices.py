"""Answers to multiple-choice questions: a letter, the option that it stands for, or both."""

import re

from synth.solutions.answers.comparing import same_answer

_LETTER = re.compile(r"(?:^|(?<=[\s${]))(?:\(([A-Ja-j])\)|([A-J])\)|(?<![^\n])([A-J])[.:] )")
_LATEX_AROUND = re.compile(r"\\(?:text\w*|math\w+)\s*\{\s*(\([A-J]\))[\s\\]*\}|\\q?quad|\\ ")


def with_its_option(gold: str, problem: str) -> str:
    """As "(C) copper", if the problem lists options and the gold answer names one of them."""
    problem = _LATEX_AROUND.sub(r" \1 ", problem)
    marks = [*_LETTER.finditer(problem)]
    letters = "".join(own for mark in marks for own in mark.groups("")).upper()
    if len(letters) < 2 or not "ABCDEFGHIJ".startswith(letters):
        return gold
    ends = [*(mark.start() for mark in marks[1:]), len(problem)]
    options = {
        letter: problem[mark.end() : end].strip().partition("\n")[0].strip(" $,;.")
        for letter, mark, end in zip(letters, marks, ends, strict=True)
    }
    named = [letter for letter in options if same_answer(gold, letter)] or [
        letter for letter, option in options.items() if same_answer(gold, option)
    ]
    if len(named) != 1:
        return gold
    # The gold answer stays as it is written, unless it is only the letter.
    letter = named[0]
    return f"({letter}) {options[letter] if same_answer(gold, letter) else gold}"
