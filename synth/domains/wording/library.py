"""A templates folder: the built-in one, with a user's files laid over it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from synth.core.config import Model, unknown_name, validated
from synth.core.errors import InputError
from synth.core.files import read_small_text
from synth.core.seeding import digest
from synth.domains.wording.phrasebook import Phrasebook, Slot
from synth.templates import BUILT_IN

# Digits in a name or noun would be read as part of the arithmetic.
Words = Annotated[
    str,
    StringConstraints(strip_whitespace=True, pattern=r"^\p{L}[\p{L}\p{M} '’.-]*$", max_length=80),
]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=400)]


class WordList(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Theme(WordList):
    """One scenario. A reserved theme stays out of training data, for diagnostics."""

    settings: list[Sentence] = Field(min_length=1)
    reserved: bool = False


class _Names(WordList):
    she: list[Words] = []
    he: list[Words] = []


@dataclass(frozen=True)
class Person:
    name: str
    pronoun: str

    @property
    def possessive(self) -> str:
        return "her" if self.pronoun == "she" else "his"


@dataclass(frozen=True)
class Vocabulary:
    """The words that one problem may draw on: its theme, names, and the domain's own list."""

    theme: Any
    everyday: Any
    people: Sequence[Person]

    def draw_people(self, count: int, rng: Random) -> list[Person]:
        if count > len(self.people):
            raise InputError(f"names.toml has {len(self.people)} names; a problem needs {count}")
        return rng.sample(self.people, count)


class Library:
    """A user's file replaces the built-in file of the same path; any other file adds to them."""

    def __init__(
        self, folder: Path | None, domains: Sequence[str], root: Path | None = None
    ) -> None:
        self._folder, self._domains = folder, domains
        self._files = _files(BUILT_IN) | (_files(root) if root else {})
        self._own = {} if folder is None else _users_files(folder, domains)
        self._files |= self._own
        names = self._read(_Names, "names.toml")
        people = {name: Person(name, "she") for name in names.she}
        people |= {name: Person(name, "he") for name in names.he}
        self._people = list(people.values())
        # A diagnostic set asks for the same ones hundreds of times.
        self._phrasebooks: dict[tuple[object, ...], Phrasebook] = {}
        self._read = cache(self._read)  # type: ignore[method-assign]

    @property
    def fingerprint(self) -> str:
        """A hash of the user's files, wherever they lie."""
        return digest({name: read_small_text(path) for name, path in self._own.items()})

    def over(self, root: Path | None) -> "Library":
        """With the files of a domain that is not built in."""
        return Library(self._folder, self._domains, root) if root else self

    def phrasebook(
        self,
        folders: Sequence[str],
        slots: Mapping[str, Slot],
        voices: Sequence[str],
        *,
        reserved: bool,
    ) -> Phrasebook:
        files = [self._files[name] for folder in folders for name in self._named(folder, ".j2")]
        if (key := (*folders, reserved)) not in self._phrasebooks:
            self._phrasebooks[key] = Phrasebook(files, slots, reserved=reserved)
        phrasebook = self._phrasebooks[key]
        for slot, voice in phrasebook.missing(list(slots), voices):
            own = ", ".join(str(file) for file in files if file in self._own.values())
            raise InputError(
                f"{own or folders[0]}: leaves [{slot}] with no phrasing in voice {voice}"
            )
        return phrasebook

    def vocabularies(
        self,
        domain: str,
        theme_model: type[Theme] | None,
        everyday_model: type[WordList] | None,
        *,
        reserved: bool,
    ) -> dict[str, Vocabulary]:
        """One vocabulary for each theme, by the theme's name."""
        if theme_model is None:
            return {"none": Vocabulary(None, None, self._people)}
        everyday = everyday_model and self._read(everyday_model, f"{domain}/everyday.toml")
        themes = {
            Path(name).stem: self._read(theme_model, name)
            for name in self._named(f"{domain}/themes", ".toml")
        }
        found = {
            name: Vocabulary(theme, everyday, self._people)
            for name, theme in themes.items()
            if theme.reserved == reserved
        }
        if not found:
            raise InputError(f"{domain} has no {'reserved' if reserved else 'unreserved'} theme")
        return found

    def _named(self, folder: str, suffix: str) -> list[str]:
        names = (name for name in self._files if name.rpartition("/")[0] == folder)
        return sorted(name for name in names if name.endswith(suffix))

    def _read(self, model: type[Model], name: str) -> Model:
        path = self._files[name]
        text = read_small_text(path)
        try:
            return validated(model, _parsed(text))
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"{path}: {error}") from None


@lru_cache(maxsize=512)
def _parsed(text: str) -> dict[str, Any]:
    """Cached by the text, so a file that changes is parsed again."""
    return tomllib.loads(text)


@cache
def built_in_lines(name: str) -> list[str]:
    """Of a list among the built-in templates, without its comments."""
    lines = (BUILT_IN / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def built_in_words(name: str) -> list[str]:
    return " ".join(built_in_lines(name)).split()


def _files(folder: Path) -> dict[str, Path]:
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path
        for name, path in sorted(found.items())
        if path.suffix in (".j2", ".toml") and "/." not in f"/{name}"
    }


def _users_files(folder: Path, domains: Sequence[str]) -> dict[str, Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such templates folder")
    files = _files(folder)
    if not files:
        raise InputError(f"{folder}: holds no .j2 phrasings and no .toml themes")
    for name, path in files.items():
        domain, _, rest = name.partition("/")
        if rest and domain not in domains and not (BUILT_IN / domain).is_dir():
            raise InputError(f"{path}: {unknown_name('domain', domain, domains)}")
        parent = rest.rpartition("/")[0]
        in_place = rest and (parent, path.suffix) in (("", ".j2"), ("themes", ".toml"))
        if not in_place and not (BUILT_IN / name).is_file():
            raise InputError(
                f"{path}: would never be read; phrasings go in DOMAIN/NAME.j2 "
                "and themes in DOMAIN/themes/NAME.toml"
            )
    return files
