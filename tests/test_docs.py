"""The manual agrees with the code."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

import synth
from synth.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.slow
def test_the_gallery_is_current():
    script = runpy.run_path(str(ROOT / "scripts/gallery.py"))
    assert script["gallery"]() == script["PAGE"].read_text("utf-8"), "run scripts/gallery.py"


def test_the_readme_opens_with_the_pair_that_it_names():
    def words(text):
        return re.sub(r"\\[][()]|<br>|[\s$*>]", "", text)

    readme = (ROOT / "README.md").read_text("utf-8")
    domain, steps, seed = re.search(r"--domain (\w+) --steps (\d+) --seed (\d+)", readme).groups()
    pair = synth.Generator(domain=domain, steps=steps, seed=int(seed))[0]
    for text in (pair.correct.prompt, *pair.correct.completions, *pair.corrupted.completions):
        assert words(text) in words(readme)


def test_every_command_takes_the_flags_that_the_manual_gives_it():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    lines = re.findall(r"^ *(?:scripts/)?synth ([^#>\n]*)", text, re.MULTILINE)
    commands = [shlex.split(own) for line in lines for own in line.split("&& synth")]
    assert {name for name, *_ in commands} >= main.commands.keys() - {"list"}
    for name, *words in commands:
        flags = {flag for parameter in main.commands[name].params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags, (name, words)


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                anchors = {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}
                assert anchor in anchors, (page.name, path, anchor)


def test_every_page_that_the_code_names_exists():
    files = [*ROOT.glob("synth/**/*.py"), *ROOT.glob("tests/**/*.py"), *ROOT.glob("examples/*.*")]
    for file in files:
        for name in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8")):
            assert (ROOT / name).exists(), (file.name, name)
