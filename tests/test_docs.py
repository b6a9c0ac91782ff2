"""The manual's examples run and print what it shows, and its links lead somewhere."""

import csv
import re
import runpy
import shlex

import pytest
import spacy
from support import ENGLISH, PROJECT, run

from spacy_arcs.transitions.state import LEFT, MOVE_NAMES, N_MOVES, RIGHT, SHIFT, new_state
from spacy_arcs.transitions.systems import System, apply, start, valid_moves
from spacy_arcs.trees import ROOT

PAGES = [
    PROJECT / "README.md",
    PROJECT / "spacy_arcs/pretrained/en/README.md",
    *sorted(PROJECT.glob("docs/*.md")),
]
LESSON = PROJECT / "docs/transitions.md"
RELATIONS = PROJECT / "docs/relations.md"
DECIMAL = re.compile(r"\d+\.\d+")


def examples(page, language):
    """List the code of each block, with the output that a `text` block right after it shows."""
    pattern = rf"^```{language}\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return re.findall(pattern, page.read_text("utf-8"), re.M | re.S)


def assert_same_output(printed, shown):
    """Probabilities may differ in their last digit from one processor to another."""
    assert DECIMAL.sub("0.0", printed).strip() == DECIMAL.sub("0.0", shown).strip()
    numbers = [float(number) for number in DECIMAL.findall(printed)]
    assert numbers == pytest.approx([float(x) for x in DECIMAL.findall(shown)], abs=0.002)


@pytest.fixture(autouse=True)
def users_folder(write, tmp_path, monkeypatch):
    write("Owls hunt at night. Mice hide.\n", "story.txt")
    write(ENGLISH, "story.conllu")
    write(ENGLISH * 5, "my-treebank/en_mine-train.conllu")
    write("Veltrix bought Quorna for $40 million. It may buy Lumeth.\n", "news/monday.txt")
    write("Dravik did not buy Sarnico.\n", "news/tuesday.txt")
    # The example of deals lists its articles in a table.
    page = RELATIONS.read_text("utf-8")
    for name, text in re.findall(r"^\| `(\w+\.txt)` \| (.*) \|$", page, re.M):
        write(f"{text}\n", f"articles/{name}")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        pytest.param(code, shown, id=f"{page.stem}-{index}")
        for page in PAGES
        for index, (code, shown) in enumerate(examples(page, "python"))
    ],
)
def test_python_examples(code, shown, capfd):
    if "en_core_web_sm" in code and not spacy.util.is_package("en_core_web_sm"):
        pytest.skip("needs en_core_web_sm")
    exec(code, {"__name__": "__main__"})
    if shown:
        assert_same_output(capfd.readouterr().out, shown)


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "bash")], ids=lambda p: p.stem)
def test_command_examples(page):
    """Examples that need other data or packages are marked `console`, and are not run."""
    n_commands = 0
    for code, shown in examples(page, "bash"):
        printed = ""
        for stdin, line in re.findall(r'(?:echo "(.*)" \| )?spacy-arcs (.*)', code):
            arguments = shlex.split(line)
            if arguments[0] == "train":
                arguments += ["--training.max_steps", "2"]
            result = run(*arguments, stdin=stdin + "\n")
            assert result.returncode == 0, result.err
            printed += result.out
            n_commands += 1
        if shown:
            assert_same_output(printed, shown)
    assert n_commands


def test_the_command_writes_the_table_of_deals_that_is_shown(tmp_path):
    example = RELATIONS.read_text("utf-8").partition("## Example: deals")[2]
    result = run(*shlex.split(re.search(r"^spacy-arcs (.*)", example, re.M)[1]))
    assert result.returncode == 0, result.err
    table = re.search(r"^\| `subject_entity` .*?\n\n", example, re.M | re.S)[0]
    columns, _, *shown = [
        [cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.strip().splitlines()
    ]
    with (tmp_path / "deals.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [[row[column] for column in columns] for row in csv.DictReader(file)] == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = (page.parent / target if target else page).read_text("utf-8", "replace")
        headings = re.findall(r"^#+ (.*)", linked, re.M)
        slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        assert not anchor or anchor in slugs, (target, anchor)


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text("utf-8"), re.M)
    assert sorted(listed) == sorted(page.name for page in PROJECT.glob("docs/*.md"))


def test_the_lesson_has_the_pictures_that_the_product_draws():
    """If this fails, run scripts/draw_lesson.py, and look at the new pictures."""
    drawn = runpy.run_path(str(PROJECT / "scripts/draw_lesson.py"))["pictures"]()
    files = PROJECT.glob("docs/images/lesson-*.svg")
    assert {file.name: file.read_text("utf-8") for file in files} == drawn
    assert set(re.findall(r"\(images/(.*?)\)", LESSON.read_text("utf-8"))) == set(drawn)


def test_the_lesson_gives_the_true_cost_of_each_move():
    gold_heads = [1, ROOT, 3, 1]  # Cats chase small mice

    def fewest_errors(moves):
        """Try every way to finish the parse."""
        state = new_state()
        start(state, System.named("arc-hybrid").number, len(gold_heads), 0)
        for move in moves:
            apply(state, move)
        open_moves = [move for move in range(N_MOVES) if valid_moves(state) >> move & 1]
        if open_moves:
            return min(fewest_errors([*moves, move]) for move in open_moves)
        return sum(state.heads[word] != head for word, head in enumerate(gold_heads))

    before_step_5 = [SHIFT, LEFT, SHIFT, SHIFT]
    costs = {MOVE_NAMES[x]: fewest_errors([*before_step_5, x]) for x in (SHIFT, LEFT, RIGHT)}
    shown = re.findall(r"^\| `(\w+)` \| (\d) \|", LESSON.read_text("utf-8"), re.M)
    assert {move: int(cost) for move, cost in shown} == costs
