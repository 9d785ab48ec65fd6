import tomllib
from pathlib import Path

import pytest

from synth import Generator, InputError
from synth.templates import BUILT_IN

THEME = """
settings = ["A {{ guild }} keeps notes."]
member = "wizard"
attributes = ["own a wand", "be tall", "can fly"]
"""


def folder(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    return tmp_path


def last_steps(templates):
    pairs = Generator(domain="logic", templates=templates, voice="terse")[:20]
    return [pair.correct.completions[-1] for pair in pairs]


def test_a_new_file_adds_phrasings(tmp_path):
    steps = last_steps(
        folder(tmp_path, {"logic/mine.j2": "\ufeff[answer]\r\nVerdict {{ answer | trim }}."})
    )
    assert any("Verdict " in step for step in steps) and any("Answer: " in step for step in steps)


def test_a_file_of_the_same_name_replaces_them(tmp_path):
    mine = (BUILT_IN / "logic/steps.j2").read_text(encoding="utf-8").replace("Answer:", "Verdict")
    assert all(
        "Verdict " in step for step in last_steps(folder(tmp_path, {"logic/steps.j2": mine}))
    )


def test_a_theme_is_added_and_its_text_stays_text(tmp_path):
    pairs = Generator(
        domain="logic", templates=folder(tmp_path, {"logic/themes/guild.toml": THEME})
    )
    prompts = [pair.correct.prompt for pair in pairs[:150] if pair.correct.theme == "guild"]
    assert prompts and all(p.startswith("A {{ guild }} keeps") and "a wizard" in p for p in prompts)


def test_rows_depend_on_the_templates_and_not_on_where_they_lie(tmp_path):
    here, there = (folder(tmp_path / name, {"logic/themes/guild.toml": THEME}) for name in "ab")
    assert Generator(templates=here)[0] == Generator(templates=there)[0]
    assert Generator(templates=here)[0].correct.id != Generator()[0].correct.id


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("So {{ answer }", "unexpected '}'"),
        ("So {{ anwser }}.", "unknown variable 'anwser'; did you mean answer"),
        ("So there.", "leaves out {{ answer }}"),
        ("{{ answer }} {{ answer.__class__.__mro__ }}", "is unsafe"),
        ("{{ answer * 1000000000 }}", "not allowed"),
        ("{% for a in answer %}{{ answer }}{% endfor %}", "not allowed"),
        ("{{ answer | center(1000000000) }}", "No filter named 'center'"),
        ("{{ answer }}{% include '/etc/passwd' %}", "no loader"),
        ("[anser]", "unknown slot 'anser'"),
        ("[answer : loud]", "unknown voice 'loud'"),
    ],
)
def test_a_broken_phrasing_is_named_by_file_and_line_before_the_run(tmp_path, line, cause):
    templates = folder(tmp_path, {"logic/mine.j2": f"{{# one\ntwo #}}\n[answer]\n{line}\n"})
    with pytest.raises(InputError) as caught:
        Generator(templates=templates)
    assert "mine.j2, line 4: " in str(caught.value) and cause in str(caught.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("logic/themes/a.toml", THEME.replace("be tall", "be tall or old"), "holds 'or'"),
        ("logic/themes/a.toml", THEME.replace("be tall", "owns a cat"), "base form"),
        ("logic/themes/a.toml", THEME.replace("be tall", "can fly"), "listed twice"),
        ("logic/themes/a.toml", THEME.replace("member", "#"), "member: is missing"),
        ("logic/themes/a.toml", THEME + "oops\n", "line 5"),
        ("logic/steps.j2", "[answer]\n{{ answer }}.", "with no phrasing"),
        ("logik/a.j2", "", "did you mean logic"),
        ("a.j2", "", "would never be read"),
    ],
)
def test_other_mistakes_name_their_file(tmp_path, name, content, cause):
    with pytest.raises(InputError) as caught:
        Generator(templates=folder(tmp_path, {name: content}))
    assert Path(name).name in str(caught.value) and cause in str(caught.value)


def test_the_package_list_is_complete():
    root = Path(__file__).parents[2]
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(f.parent.relative_to(root).parts) for f in root.glob("synth/**/__init__.py")}
    assert set(listed) == found | {"synth.templates", "synth.verifiers"}
