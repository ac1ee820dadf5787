"""The manual's examples and the figures' scripts run, and the manual's links lead somewhere."""

import os
import re
import runpy
import sys
from pathlib import Path

import pytest
from matplotlib import pyplot

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REDRAW = runpy.run_path(str(ROOT / "scripts" / "redraw.py"))
SCRIPTS = list(REDRAW["SCRIPTS"].values())


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    if os.environ.get("SPINNET_DATA"):
        monkeypatch.setenv("SPINNET_DATA", str(Path(os.environ["SPINNET_DATA"]).resolve()))
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page):
    exec("\n".join(examples(page)), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_a_script_draws_its_figure(script, tmp_path, monkeypatch, request):
    if "data(" in script.read_text("utf-8"):
        request.getfixturevalue("data_folder")
    monkeypatch.setenv("SPINNET_QUICK", "1")
    monkeypatch.setenv("SPINNET_FIGURES", str(tmp_path))
    monkeypatch.syspath_prepend(script.parent)
    monkeypatch.delitem(sys.modules, "settings", raising=False)
    runpy.run_path(str(script))
    assert (tmp_path / f"{script.stem}.png").stat().st_size > 10_000
    assert (ROOT / "figures" / f"{script.stem}.png").stat().st_size < 300_000


def test_redrawing_reaches_every_figure():
    assert {path.stem for path in SCRIPTS} == {path.stem for path in ROOT.glob("figures/*.png")}


def test_redrawing_goes_on_after_a_failure(tmp_path, monkeypatch):
    for name, code in {"broken": "exit(1)", "sound": "open('drawn', 'x').close()"}.items():
        (script := tmp_path / f"{name}.py").write_text(code)
        monkeypatch.setitem(REDRAW["SCRIPTS"], name, script)
    monkeypatch.setattr(sys, "argv", ["redraw.py", "broken", "sound"])
    with pytest.raises(SystemExit, match=r"not drawn: broken$"):
        REDRAW["main"]()
    assert (tmp_path / "drawn").exists()
