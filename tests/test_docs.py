"""The docs' links lead somewhere, and their commands are ones that Flowlight takes."""

import argparse
import re
import shlex
from pathlib import Path

import pytest

from app.cli import main
from assets import WEIGHTS

ROOT = Path(__file__).parents[1]
PAGES = [
    *(ROOT / name for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md")),
    *sorted((ROOT / "docs").rglob("*.md")),
]
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    for target in re.findall(r"(?:\]\(|^\[[^]]+\]: )([^\s)]+)", prose(page), re.MULTILINE):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def shown(pattern):
    return sorted(
        {found for page in PAGES for found in re.findall(pattern, page.read_text("utf-8"), re.MULTILINE)}
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set((ROOT / "docs").rglob("*.md")) <= {path for path, _ in links(ROOT / "README.md")}


@pytest.fixture
def named_looks(tmp_path, monkeypatch):
    """The LUT and the style that the examples name, since those are opened as they are parsed."""
    monkeypatch.chdir(tmp_path)
    Path("Film.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    assert main(["learn", "--install", str(WEIGHTS / "natural.safetensors"), "--name", "Summer film"]) == 0


@pytest.mark.parametrize("line", shown(r"^(?: {4,})?flowlight (.+)"))
def test_a_command_line_parses(line, named_looks, monkeypatch):
    parse = argparse.ArgumentParser.parse_intermixed_args

    def parse_and_stop(parser, words):
        parse(parser, words)
        parser.exit()

    monkeypatch.setattr(argparse.ArgumentParser, "parse_intermixed_args", parse_and_stop)
    with pytest.raises(SystemExit, match=r"^0$"):
        main(shlex.split(line, comments=True))


@pytest.mark.parametrize("mention", shown(r"`flowlight ([^`]+)`"))
def test_a_command_in_a_sentence_exists_with_its_options(mention, capsys):
    command, *words = mention.split()
    with pytest.raises(SystemExit, match=r"^0$"):
        main([command, "--help"])
    usage = capsys.readouterr().out
    assert usage.startswith(f"usage: flowlight {command} ")
    assert {word.partition("=")[0] for word in words if word.startswith("--")} <= set(
        re.findall(r"--[\w-]+", usage)
    )
