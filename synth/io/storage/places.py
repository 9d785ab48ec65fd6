"""Where data lies: a path on this machine, or any address that fsspec knows."""

import posixpath
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from os import PathLike, fspath
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, Self
from urllib.parse import urlsplit

import pyarrow.parquet as pq

from synth.core.errors import InputError, OptionError, SynthError
from synth.core.files import read_text, write_atomically
from synth.core.seeding import digest
from synth.io.cache import cache_folder

_BLOCK_BYTES = 5 << 20


@dataclass(frozen=True)
class Remote:
    """As much of `Path` as a dataset's writer needs. Whatever fails raises `OSError`."""

    address: str = field(compare=False)
    _path: str
    _system: Any = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.address

    def __truediv__(self, name: str) -> Self:
        return replace(self, address=f"{self.address}/{name}", _path=f"{self._path}/{name}")

    @property
    def name(self) -> str:
        return posixpath.basename(self._path)

    def absolute(self) -> Self:
        return self

    def exists(self) -> bool:
        return self._kind() is not None

    def is_dir(self) -> bool:
        return self._kind() == "directory"

    def is_file(self) -> bool:
        return self._kind() == "file"

    def iterdir(self) -> Iterator[Self]:
        with suppress(FileNotFoundError):
            for path in self._call("ls", self._path, detail=False):
                if (own := path.rstrip("/")).strip("/") != self._path.strip("/"):
                    yield self / posixpath.basename(own)

    def glob(self, pattern: str) -> Iterator[Self]:
        """Within this folder alone."""
        return (own for own in self.iterdir() if fnmatchcase(own.name, pattern))

    def read_bytes(self) -> bytes:
        return bytes(self._call("cat_file", self._path))

    @contextmanager
    def open(self, mode: str) -> Iterator[Any]:
        with _as_os_error(), self._system.open(self._path, mode, _BLOCK_BYTES) as file:
            yield file

    def mkdir(self, *, parents: bool = True, exist_ok: bool = True) -> None:
        # Object stores, the asynchronous systems, have no folders and would make a bucket.
        if not self._system.async_impl:
            self._call("makedirs", self._path, exist_ok=True)

    def unlink(self, *, missing_ok: bool = True) -> None:
        with suppress(FileNotFoundError):
            self._call("rm_file", self._path)

    def rmdir(self) -> None:
        if not self._system.async_impl:
            self._call("rmdir", self._path)

    def receive(self, file: Path, scratch: "Remote") -> None:
        """An object appears whole or not at all. Any other file does so by way of `scratch`."""
        if self._system.async_impl:
            self._call("put_file", fspath(file), self._path)
            return
        partial = scratch / f"{uuid.uuid4().hex}.partial"
        self._call("put_file", fspath(file), partial._path)
        self._call("mv", partial._path, self._path)

    def fetched(self) -> Path:
        """A copy in the cache, which is made anew only if a file has changed."""
        if not (files := self._call("find", self._path, detail=True)):
            raise FileNotFoundError("no such file or folder")
        home = cache_folder() / "downloads" / digest(self.address, repr(files))
        for name in files:
            inner = PurePosixPath(name.strip("/")).relative_to(self._path.strip("/"))
            if ".." not in inner.parts and not name.endswith("/"):
                self._fetch(name, home / self.name / inner)
        return home / self.name

    def _fetch(self, name: str, file: Path) -> None:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=cache_folder()) as folder:
                self._call("get_file", name, fspath(partial := Path(folder, "partial")))
                partial.replace(file)

    def _kind(self) -> str | None:
        # The system's own `exists` takes a failed request for a missing file.
        try:
            return str(self._call("info", self._path)["type"])
        except FileNotFoundError:
            return None

    def _call(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        with _as_os_error():
            # Other ranks write here too.
            self._system.invalidate_cache()
            return getattr(self._system, method)(*arguments, **keywords)


Place = Path | Remote


def place_of(out: str | PathLike[str] | Remote) -> Place:
    if not isinstance(out, str) or "://" not in out:
        return out if isinstance(out, Remote) else Path(out)
    from fsspec.core import url_to_fs

    try:
        if any(urlsplit(part).password for part in out.split("::")):
            raise ValueError("must hold no password; give that in fsspec's own configuration")
        system, path = url_to_fs(out)
    except Exception as error:  # Each system has errors of its own.
        raise OptionError("out", str(error)) from None
    if out.startswith(("file://", "local://")):
        return Path(path)
    return Remote(out.rstrip("/"), path.rstrip("/"), system)


def on_disk(data: str | PathLike[str]) -> Path:
    """What lies at an address is fetched first. It may end in `:SPLIT`, as a path may."""
    if not isinstance(data, str) or "://" not in data:
        return Path(data)
    folder, slash, name = data.rstrip("/").rpartition("/")
    name, colon, split = name.partition(":")
    try:
        place = place_of(folder + slash + name)
        return Path(f"{place.fetched() if isinstance(place, Remote) else place}{colon}{split}")
    except OptionError as error:
        raise InputError(f"the data's address: {error.cause}") from None
    except OSError as error:
        raise InputError(f"{data}: {error.strerror or error}") from None


def move_in(file: Path, place: Place, scratch: Place) -> None:
    if isinstance(place, Remote) and isinstance(scratch, Remote):
        place.receive(file, scratch)
        file.unlink()
    else:
        file.replace(str(place))


def put_text(place: Place, text: str, scratch: Place, *, replace: bool = True) -> None:
    """As `write_atomically`."""
    if isinstance(place, Path):
        return write_atomically(place, text, Path(str(scratch)), replace=replace)
    if not replace and place.exists():
        raise FileExistsError(str(place))
    with TemporaryDirectory() as folder:
        (file := Path(folder, place.name)).write_bytes(text.encode())
        return move_in(file, place, scratch)


def text_at(place: Place) -> str:
    if isinstance(place, Path):
        return read_text(place)
    with TemporaryDirectory() as folder:
        (file := Path(folder, place.name)).write_bytes(place.read_bytes())
        return read_text(file)


def remove_folder(place: Place) -> None:
    """One that holds only files, as far as it can be removed."""
    if isinstance(place, Path):
        return shutil.rmtree(place, ignore_errors=True)
    with suppress(OSError):
        for own in place.iterdir():
            own.unlink()
        place.rmdir()


@contextmanager
def parquet_at(place: Place) -> Iterator[pq.ParquetFile]:
    if isinstance(place, Path):
        with pq.ParquetFile(place) as file:
            yield file
    else:
        with place.open("rb") as raw, pq.ParquetFile(raw) as file:
            yield file


@contextmanager
def delivered(out: str | PathLike[str]) -> Iterator[Path]:
    """A path at which to write a new file, or a new folder of files, that ends up at `out`."""
    if isinstance(place := place_of(out), Path):
        yield place
        return
    parent = place_of(place.address.rpartition("/")[0])
    with TemporaryDirectory() as folder:
        with _writing_to(place):
            if place.exists():
                raise OptionError("out", f"{place} exists; choose another")
        yield (path := Path(folder, place.name))
        with _writing_to(place):
            (home := place if path.is_dir() else parent).mkdir(parents=True, exist_ok=True)
            for file in path.iterdir() if path.is_dir() else [path]:
                move_in(file, home / file.name, home)


@contextmanager
def _writing_to(place: Place) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SynthError(f"cannot write to {place}: {error.strerror or error}") from None


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except OSError:
        raise
    except Exception as error:  # Such as missing credentials, or a server that does not answer.
        raise OSError(str(error)) from error
