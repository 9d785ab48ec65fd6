"""The verdict in a critique, as the scorers and the reward functions both read it."""

import re

from synth.solutions.answers.markup import without_thoughts

YES_OR_NO = re.compile(r"correct \(Yes/No\)\?[\s*:]*(Yes|No)\b([\s.*]*$)?")
PROTOCOLS = {
    "gprm": re.compile(r"\[((?:IN)?CORRECT)\]"),
    "r-prm": YES_OR_NO,
    "critic": re.compile(r"\\boxed\s*\{\s*(?:\\text\s*\{)?([^{}]*)\}"),
}


def verdict_in(protocol: str, text: str) -> str:
    """The last one outside a thinking block, or an empty string."""
    said = [found[1] for found in PROTOCOLS[protocol].finditer(without_thoughts(text))]
    return said[-1].strip().replace("−", "-") if said else ""
