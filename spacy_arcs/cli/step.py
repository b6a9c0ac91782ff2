"""`spacy-arcs step ...`: the commands of project.yml, run in the project's folder."""

from typing import Annotated

import typer

app = typer.Typer(rich_markup_mode=None)


def _unquote(value: str) -> str:
    """Remove the quotes of project.yml, which `spacy project run` leaves in place on Windows."""
    if value.startswith('"') and value.endswith('"'):
        return value[1:-1]
    return value


Quoted = Annotated[str, typer.Option(callback=_unquote)]


@app.command()
def prepare(
    treebank: Quoted = "",
    release: Quoted = "",
    mirror: Quoted = "",
    lang: Quoted = "",
    config: Quoted = "",
    vectors: Quoted = "",
    lexicon: Quoted = "",
    max_steps: int = 0,
) -> None:
    from ..workflow import steps

    steps.check_vars()
    steps.fetch_treebank(treebank, release, mirror)
    steps.write_config(config, lang=lang, vectors=vectors, lexicon=lexicon, max_steps=max_steps)


@app.command()
def prepare_teacher(
    config: Quoted = "",
    lang: Quoted = "",
    transformer: Quoted = "",
    max_steps: int = 0,
    raw_text: Quoted = "",
    entities: Quoted = "",
    exclude: Quoted = "",
    gpu_id: int = -1,
) -> None:
    from ..workflow import steps

    steps.check_labelling(raw_text, entities, exclude)
    steps.write_teacher_config(
        config, lang=lang, transformer=transformer, max_steps=max_steps, gpu_id=gpu_id
    )


@app.command()
def label(
    raw_text: Quoted = "",
    entities: Quoted = "",
    exclude: Quoted = "",
    jobs: int = 0,
    gpu_id: int = -1,
) -> None:
    from ..workflow import steps

    steps.label_text(raw_text, gpu_id, entities=entities, exclude=exclude, jobs=jobs)


@app.command()
def convert() -> None:
    from ..workflow import steps

    steps.convert_treebank()


@app.command()
def evaluate(gpu_id: int = -1) -> None:
    from ..workflow import steps

    steps.evaluate_model(gpu_id)


@app.command()
def package(name: Quoted = "", version: Quoted = "", gpu_id: int = -1) -> None:
    from ..workflow import steps

    print(steps.package_model(name, version, gpu_id))
