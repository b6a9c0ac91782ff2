"""What a file's name promises about its contents."""

from collections.abc import Sequence

from ..errors import InputError
from .names import PathLike, compression_of, display_name, file_type

_TYPES = {
    "text": (".txt",),
    "conllu": (".conllu", ".conll", ".conllx", ".conllup"),
    "jsonl": (".jsonl", ".ndjson", ".jsonlines"),
    "spacy": (".spacy",),
    "html": (".html", ".htm"),
    "csv": (".csv",),
}
_ARCHIVES = (".7z", ".br", ".lz4", ".lzma", ".rar", ".tar", ".tbz2", ".tgz", ".zip", ".zst")
# Formats that we neither read nor write.
FOREIGN_TYPES = (
    *_ARCHIVES,
    *(".arrow", ".avro", ".db", ".json", ".parquet", ".sqlite", ".tsv", ".xml", ".yaml"),
    *(".doc", ".docx", ".epub", ".ods", ".odt", ".pdf", ".pptx", ".rtf", ".xls", ".xlsx", ".yml"),
    *(".jpeg", ".jpg", ".msgpack", ".npy", ".npz", ".pickle", ".pkl", ".png", ".svg", ".tex"),
)


def types_of(*formats: str) -> tuple[str, ...]:
    """List the extensions of these formats."""
    return tuple(extension for name in formats for extension in _TYPES[name])


def format_named_by(path: PathLike) -> str | None:
    """Return the format of ours that a file's name stands for, if any."""
    return next((name for name, types in _TYPES.items() if file_type(path) in types), None)


def choose_output_format(path: PathLike | None, given: str | None, formats: Sequence[str]) -> str:
    """Return the `given` format, or else the one of `formats` that `path` names, or the first.

    A name that promises a format which is not among them is refused.
    """
    if given and given not in formats:
        raise InputError(f"the output format should be one of {', '.join(formats)}, not {given}")
    if path is None:
        return given or formats[0]
    extension, named = file_type(path), format_named_by(path)
    if extension in _ARCHIVES:
        raise InputError(
            f"{display_name(path)}: cannot write {extension} files. To compress the output, add "
            ".gz, .xz or .bz2 to its name"
        )
    # Any of our text formats is fit for a .txt file.
    is_foreign = extension in FOREIGN_TYPES or named not in (None, "text", *formats)
    if is_foreign and not given:
        extensions = " or ".join(_TYPES[name][0] for name in formats)
        raise InputError(
            f"{display_name(path)}: the output would not be a {extension} file: its name should "
            f"end in {extensions}"
        )
    chosen = given or (named if named and named in formats else formats[0])
    if chosen == "spacy" and compression_of(path):
        raise InputError(f"{path}: a .spacy file is compressed already, and spaCy reads no other")
    return chosen
