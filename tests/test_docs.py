"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest
import spacy
from support import ENGLISH, PROJECT, run

PAGES = [
    PROJECT / "README.md",
    PROJECT / "spacy_arcs/pretrained/en/README.md",
    *sorted(PROJECT.glob("docs/*.md")),
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture(autouse=True)
def users_folder(write, tmp_path, monkeypatch):
    write("Owls hunt at night. Mice hide.\n", "story.txt")
    write(ENGLISH, "story.conllu")
    write(ENGLISH * 5, "my-treebank/en_mine-train.conllu")
    write("Veltrix bought Quorna for $40 million. It may buy Lumeth.\n", "news/monday.txt")
    write("Dravik did not buy Sarnico.\n", "news/tuesday.txt")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=f"{page.stem}-{index}")
        for page in PAGES
        for index, code in enumerate(blocks(page, "python"))
    ],
)
def test_python_examples(code):
    if "en_core_web_sm" in code and not spacy.util.is_package("en_core_web_sm"):
        pytest.skip("needs en_core_web_sm")
    exec(code, {})


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "bash")], ids=lambda p: p.stem)
def test_command_examples(page):
    """Examples that need other data or packages are marked `console`, and are not run."""
    text = "".join(blocks(page, "bash"))
    commands = re.findall(r'(?:echo "(.*)" \| )?spacy-arcs (.*)', text)
    assert commands
    for stdin, arguments in commands:
        quick = ["--training.max_steps", "2"] * arguments.startswith("train")
        result = run(*shlex.split(arguments), *quick, stdin=stdin)
        assert result.returncode == 0, result.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = (page.parent / target if target else page).read_text("utf-8", "replace")
        headings = re.findall(r"^#+ (.*)", linked, re.M)
        slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        assert not anchor or anchor in slugs, (target, anchor)
