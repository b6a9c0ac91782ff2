"""`spacy-arcs step ...`: the commands of project.yml, run in the project's folder."""

import typer

app = typer.Typer(rich_markup_mode=None)


@app.command()
def prepare(
    treebank: str = "",
    release: str = "",
    mirror: str = "",
    lang: str = "",
    config: str = "",
    vectors: str = "",
    max_steps: int = 0,
) -> None:
    from ..workflow import steps

    steps.fetch_treebank(treebank, release, mirror)
    steps.write_config(config, lang=lang, vectors=vectors, max_steps=max_steps)


@app.command()
def prepare_teacher(
    config: str = "", lang: str = "", transformer: str = "", max_steps: int = 0, raw_text: str = ""
) -> None:
    from ..workflow import steps

    steps.write_teacher_config(
        config, lang=lang, transformer=transformer, max_steps=max_steps, raw_text=raw_text
    )


@app.command()
def label(raw_text: str = "", gpu_id: int = -1) -> None:
    from ..workflow import steps

    steps.label_text(raw_text, gpu_id)


@app.command()
def convert() -> None:
    from ..workflow import steps

    steps.convert_treebank()


@app.command()
def evaluate(gpu_id: int = -1) -> None:
    from ..workflow import steps

    steps.evaluate_model(gpu_id)


@app.command()
def package(name: str = "", version: str = "") -> None:
    from ..workflow import steps

    print(steps.package_model(name, version))
