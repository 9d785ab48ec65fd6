"""Values that several worlds draw on."""


def split(text: str) -> list[str]:
    """A list that is written with commas, over any number of lines."""
    return [" ".join(own.split()) for own in text.split(",")]


def times(first_hour: int, last_hour: int, minutes: int = 60) -> list[str]:
    every = range(first_hour * 60, last_hour * 60 + 1, minutes)
    return [f"{own // 60:02}:{own % 60:02}" for own in every]


_FIRST_NAMES = split(
    "Amara, Bruno, Chen, Dalia, Emil, Farah, Gustavo, Hana, Ivan, Keiko, Leon, Mira"
)
_SURNAMES = split("Adeyemi, Brandt, Costa, Dubois, Haddad, Ito, Kowalski, Moreno, Nair, Okafor")
PEOPLE = [f"{first} {last}" for first in _FIRST_NAMES for last in _SURNAMES]
CITIES = split("""Atlanta, Austin, Boston, Chicago, Denver, Detroit, Miami, Nashville, Phoenix,
    Portland, Seattle, Toronto, Vancouver, San Diego""")
