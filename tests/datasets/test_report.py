"""`synth report`, read as text and in headless Chromium."""

import json
import shutil
from html.parser import HTMLParser
from pathlib import Path

import datasets
import pytest
from folders import rows
from waiting import PATIENCE

import synth
from synth.datasets.reporting.pairs import Shown, compared

HOSTILE = "<script>document.title='owned'</script><img src=x onerror=alert(1)>{{ 7*7 }}"
CHROMIUM = shutil.which("chromium")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "data"
    synth.Generator(splits={"train": 3, "test": 1}).write(folder, 60, shard_size=25)
    return folder


def test_only_the_changed_words_are_marked():
    right, wrong = compared("So 290 - 72 = 218 stickers.", "So 290 - 72 = 228 big stickers.")
    assert right == [("So 290 - 72 = ", False), ("218", True), (" stickers.", False)]
    assert [text.strip() for text, changed in wrong if changed] == ["228 big"]


def test_the_reason_gives_the_countermodel_or_the_true_value():
    for pair in synth.Generator(domain="ordering", steps=3)[:10]:
        error, why = pair.corrupted.first_error, Shown(pair).why
        assert why.startswith(f"Step {error + 1} ") and "allows a case in which" in why
    for pair in synth.Generator(domain="word_problem", steps=2, error_step="last")[:10]:
        claimed, found = Shown(pair).why.replace(",", "").split("the sound step finds")
        assert pair.corrupted.answer in claimed and pair.correct.answer in found


def test_every_step_of_the_sample_is_on_a_page_that_fetches_nothing(cli, data):
    result = cli(f"report {data} --no-audit --pairs 60 --json")
    assert json.loads(result.stdout) == {"out": "synth-report.html", "pairs": 60, "shown": 60}
    page = Page("synth-report.html")
    assert all(step in page.text for row in rows(data) for step in row["completions"])
    cells = [cell.get("class", "").split() for cell in page.all("td")]
    for status in ("error", "propagated"):
        wanted = sum(row["step_status"].count(status) for row in rows(data))
        assert sum(status in cell for cell in cells) == wanted
    cited = sum(len(own) for row in rows(data)[1::2] for own in row["formal"]["uses_steps"])
    assert len(page.all("path")) == cited
    addresses = [own[name] for _, own in page.tags for name in own.keys() & {"src", "href"}]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert cli(f"report {data} --no-audit --pairs 7").exit_code == 0
    assert len(Page("synth-report.html").all("article")) == 7


def test_a_scorers_misses_are_shown_with_their_scores(cli, data):
    results = synth.evaluate(f"{data}:train", lambda _, steps: [0.123] + [0.9] * (len(steps) - 1))
    scored = datasets.load_dataset(str(data), split="train")
    at_first = sum(row["first_error"] == 0 for row in scored)
    cells = [cell for own in results["found"].values() for cell in own.values()]
    assert [sum(column) for column in zip(*cells, strict=True)] == [at_first, len(scored) // 2]
    Path("results.json").write_text(json.dumps(results), encoding="utf-16")
    assert cli(f"report {data} --no-audit --pairs 1 --eval results.json").exit_code == 0
    page = Page("synth-report.html")
    assert page.text.count("0.123") == len(results["missed"]) == len(scored) - at_first
    assert any("error type and position" in image["alt"] for image in page.all("img"))


def test_a_second_scorer_is_shown_with_the_difference(data, tmp_path):
    results = synth.evaluate(f"{data}:train", "calculator", compare="oracle")
    synth.report(data, tmp_path / "page.html", evaluation=results, pairs=1, audit=False)
    page, difference = Page(tmp_path / "page.html"), results["comparison"]["difference"]
    maps = [image["alt"] for image in page.all("img") if "and position" in image["alt"]]
    assert [title.split(": ")[1] for title in maps] == ["calculator", "oracle"]
    for own in (difference, difference["by"]["domain"]["arithmetic"]):
        assert "{:.1f} {:.1f} to {:.1f}".format(own["f1"], *own["intervals"]["f1"]) in page.text


def test_wrong_calls_lose_nothing(cli, data):
    Path("mine.html").write_text("mine")
    Path("list.json").write_text("[]")
    synth.Generator(seed=1).write("other", 2)
    Path("other.json").write_text(json.dumps(synth.evaluate("other", "clean")))
    Path("perfect.json").write_text(json.dumps(synth.evaluate(f"{data}:train", "oracle")))
    assert "has more rows of" in cli("report other --eval perfect.json").stderr
    for flags, cause in {
        "--out /dev/null": "is not a report",
        "--out mine.html": "mine.html exists and is not a report",
        "--eval list.json": "list.json: is not the output of",
        "--eval mine.html": "mine.html: is not the output of",
        "--eval other.json": "is not one of",
        "--pairs 0": "--pairs",
    }.items():
        result = cli(f"report {data} {flags}")
        assert result.exit_code == 2 and cause in result.stderr
    assert Path("mine.html").read_text() == "mine" and not Path("synth-report.html").exists()


def test_text_from_a_file_stays_text(cli):
    answer = "She has 12 + 30 = <<12+30=42>>42 pens.\nThat is 42 * 7 = <<42*7=294>>294.\n#### 294"
    question = f"{HOSTILE} Ann has 12 pens and gets 30. A pen is worth 7. What are all worth?"
    Path("in.jsonl").write_text(json.dumps({"question": question, "answer": answer}))
    synth.Generator(source="in.jsonl").write("<b>out")
    synth.report("<b>out", "page.html", evaluation=synth.evaluate("<b>out", "clean"))
    page = Page("page.html")
    assert page.text.count(HOSTILE) == 2 and "<b>out" in page.text
    assert len(page.all("script")) == 1 and all("onerror" not in own for own in page.all("img"))


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the path")
def test_in_a_browser_the_charts_draw_and_the_filters_work(data, tmp_path):
    from playwright.sync_api import sync_playwright

    synth.report(
        data, tmp_path / "page.html", evaluation=synth.evaluate(f"{data}:train", "calculator")
    )
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM, args=quiet).new_page(offline=True)
        page.set_default_timeout(1000 * PATIENCE)
        faults = []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto((tmp_path / "page.html").as_uri())
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
        shown = page.locator("#pairs article:visible")
        page.select_option("[name=domain]", "logic")
        assert shown.count() == 6 == int(page.inner_text("output"))
        page.select_option("[name=domain]", "")
        wrong = rows(data)[1]
        page.select_option("[name=type]", wrong["error_type"])
        assert shown.count() == sum(row["error_type"] == wrong["error_type"] for row in rows(data))
        page.select_option("[name=type]", "")
        counts = []
        for position in ("early", "middle", "late"):
            page.select_option("[name=position]", position)
            counts.append(shown.count())
        assert sum(counts) == 60 and all(counts) and not faults
