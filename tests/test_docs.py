"""The manual agrees with the code."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.slow
def test_the_gallery_is_current():
    script = runpy.run_path(str(ROOT / "scripts/gallery.py"))
    assert script["gallery"]() == script["PAGE"].read_text("utf-8"), "run scripts/gallery.py"


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                anchors = {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}
                assert anchor in anchors, (page.name, path, anchor)
