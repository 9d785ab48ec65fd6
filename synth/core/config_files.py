"""Options from a TOML, YAML or JSON file."""

import tomllib
from pathlib import Path
from typing import Any

import yaml

from synth.core.config import CONFIG_VERSION, typed_setting
from synth.core.errors import InputError
from synth.core.files import read_small_text


def read_config_file(path: Path) -> dict[str, Any]:
    """The options in a TOML or YAML file. Paths in it are relative to its folder."""
    suffix = path.suffix.lower()
    if suffix not in (".toml", ".yaml", ".yml", ".json"):
        raise InputError(f"{path}: a config file must end in .toml, .yaml, .yml or .json")
    text = read_small_text(path)
    try:
        options = tomllib.loads(text) if suffix == ".toml" else yaml.load(text, _TextLoader)
    except (tomllib.TOMLDecodeError, yaml.YAMLError, RecursionError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"{path}: {cause}") from None
    if not isinstance(options, dict):
        raise InputError(f"{path}: expected option names with their values")
    if "config" in options:
        raise InputError(f"{path}: config: unknown option; one config file cannot name another")
    version = options.pop("version", CONFIG_VERSION)
    if str(version) != str(CONFIG_VERSION):
        raise InputError(f"{path}: config version {version} is not one that this release reads")
    for key in ("from", "source", "templates", "out", "cache"):
        if isinstance(options.get(key), str) and not (key == "out" and "://" in options[key]):
            options[key] = path.parent / Path(options[key]).expanduser()
    if suffix != ".toml" and "engine" in options:
        options["engine"] = typed_setting(options["engine"])
    return options


class _TextLoader(yaml.BaseLoader):
    """Leaves scalars as text for pydantic: YAML 1.1 would read `steps: 3:8` as the number 188."""

    def construct_scalar(self, node: Any) -> Any:
        return None if not node.style and node.value in ("", "~", "null") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.YAMLError(f"{key.value} is given twice (line {key.start_mark.line + 1})")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def fetch_alias(self) -> None:
        # Aliases let a tiny file expand without bound.
        raise yaml.YAMLError(f"aliases are not supported (line {self.line + 1})")
