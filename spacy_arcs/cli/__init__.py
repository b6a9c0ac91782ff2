"""The `spacy-arcs` command: one file for each subcommand, over the Python API."""

import atexit
import gc
import logging
import os
import signal
import sys

import typer

from ..about import __version__
from ..errors import InputError


def main() -> None:
    # The products are too small to gain from threads. This must precede the import of NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collections would walk the libraries' objects while they load, and once more at the exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app = _make_app()
    logger = logging.getLogger("spacy_arcs")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    for name in "SIGTERM", "SIGHUP":
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        # One that is ignored, as under nohup, stays so.
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _exit_tidily)
    try:
        app(prog_name="spacy-arcs")
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'cannot go on'}: {error.strerror or error}")


def _make_app() -> typer.Typer:
    from . import convert, evaluate, inspect, parse, project, relations, review, step, trace, train

    app = typer.Typer(
        help="Fast Universal Dependencies parsing.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    app.command()(parse.parse)
    app.command()(relations.relations)
    app.command()(trace.trace)
    app.command(context_settings={"ignore_unknown_options": True})(train.train)
    app.command()(review.review)
    for command in evaluate.evaluate, convert.convert, inspect.inspect, project.project:
        app.command()(command)
    app.add_typer(step.app, name="step", hidden=True)
    return app


def _exit_tidily(number: int, frame: object) -> None:
    """Leave by an exception, so that drafts are removed on the way out."""
    sys.exit(128 + number)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"spacy-arcs {__version__}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass  # Typer takes the options of the whole command from this signature.
