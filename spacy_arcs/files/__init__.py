"""Finding, reading and writing files, so that none is lost, left out or half-written."""

from .guards import check_output, check_writable
from .listing import SHARD_STATE, files_in, list_remote
from .names import (
    STANDARD_STREAM,
    Part,
    PathLike,
    accessing,
    bare_name,
    compression_of,
    display_name,
    file_type,
    is_url,
    local_path,
    locate,
)
from .read import (
    DEFAULT_ENCODING,
    MAX_LINE_LENGTH,
    check_decoded,
    check_whole,
    first_line_of,
    is_stream,
    open_bytes,
    read_json,
    read_lines,
    reading,
    would_wait,
)
from .types import FOREIGN_TYPES, choose_output_format, format_named_by, types_of
from .write import replacing, writing, writing_bytes

__all__ = [
    "DEFAULT_ENCODING",
    "FOREIGN_TYPES",
    "MAX_LINE_LENGTH",
    "SHARD_STATE",
    "STANDARD_STREAM",
    "Part",
    "PathLike",
    "accessing",
    "bare_name",
    "check_decoded",
    "check_output",
    "check_whole",
    "check_writable",
    "choose_output_format",
    "compression_of",
    "display_name",
    "file_type",
    "files_in",
    "first_line_of",
    "format_named_by",
    "is_stream",
    "is_url",
    "list_remote",
    "local_path",
    "locate",
    "open_bytes",
    "read_json",
    "read_lines",
    "reading",
    "replacing",
    "types_of",
    "would_wait",
    "writing",
    "writing_bytes",
]
