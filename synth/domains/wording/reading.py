"""What readers of a model's English share."""

import re
import unicodedata

_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in {
        r"\bcan't\b": "cannot",
        r"n't\b": " not",
        r"\b(let)'s\b": r"\1 us",
        r"\b(it|that|there|what|she|he)'s\b": r"\1 is",
        r"\b(i|we)'ll\b": r"\1 will",
        r"\b(i|we)'ve\b": r"\1 have",
        r"\b(we|they)'re\b": r"\1 are",
        r"\b(i)'m\b": r"\1 am",
    }.items()
]


def uncontracted(text: str) -> str:
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    if "'" in text:
        for contraction, full in _CONTRACTIONS:
            text = contraction.sub(full, text)
    return text
