"""The Python examples of the README and the docs run as written, each page from top to bottom, and links resolve."""

import re
import shutil

import pytest
import torch
from project import ROOT, commit, succeed
from tiny import write_sae

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """What the examples name: the ready instance, a pretrained SAE, and a repository with a published version."""
    home = tmp_path_factory.mktemp("docs")
    for folder in ("clone/ready/city", "published/data/instance/city"):
        shutil.copytree(ROOT / "ready/city", home / folder)
    for command in ("git init", "dvc init", "dvc config core.analytics false", "dvc add data/instance/city"):
        succeed(home / "published", *command.split())
    commit(home / "published")
    succeed(home / "published", "git", "tag", "v1")
    rows = torch.randn(128, 576, generator=torch.Generator().manual_seed(0)) / 24
    write_sae(home / "clone/methods/my-sae/layers.12", rows, k=16)
    return home / "clone"


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, clone, monkeypatch, capsys):
    monkeypatch.chdir(clone)
    code = "\n".join(examples(page))
    exec(code, {})
    printed = capsys.readouterr().out
    assert bool(printed) == ("print(" in code) and "nan" not in printed.lower().split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], anchor
