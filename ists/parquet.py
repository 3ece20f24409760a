"""The records of a Parquet file, which is how the model hub gives data sets."""

from pathlib import Path
from typing import Any

import orjson

from ists.documents import Records
from ists.errors import InputError, Problems, refusal
from ists.limits import MAX_COLUMNS, MAX_LINE, MAX_RATIO, MAX_UNPACKED, UNCHECKED_BYTES

#: A few rows at a time, since a small file can say one long text on every row.
_ROWS = 64


def read_parquet(path: Path, problems: Problems) -> Records:
    import pyarrow  # Slow to import, and most commands never need it.
    import pyarrow.parquet

    problems.units[path.name] = "row"
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            _check_size(path, file.metadata)
            leaves = [file.schema.column(place) for place in range(file.metadata.num_columns)]
            texts = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
        # As dictionaries, repeated texts stay one copy until their row's turn.
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False, read_dictionary=texts) as file:
            number = 0
            for batch in file.iter_batches(_ROWS, use_threads=False):
                for rows in [batch] if batch.nbytes < MAX_LINE else (batch.slice(n, 1) for n in range(len(batch))):
                    for record in rows.to_pylist():
                        number += 1
                        line = orjson.dumps(record, default=_plain, option=orjson.OPT_NON_STR_KEYS)
                        if len(line) > 4 * MAX_LINE:
                            raise refusal(path.name, f"Row {number} has more than {MAX_LINE:,} characters.")
                        if b"\\u0000" in line.replace(b"\\\\", b""):
                            problems.add(path.name, number, "The text holds a NUL character.")
                        else:
                            yield number, orjson.loads(line)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, TypeError, OverflowError) as error:
        raise refusal(path.name, "This is not a Parquet file, or it is damaged.") from error


def _check_size(path: Path, metadata: Any) -> None:
    if metadata.num_columns > MAX_COLUMNS:
        raise refusal(path.name, f"The table has more than {MAX_COLUMNS} columns.")
    groups = (metadata.row_group(place) for place in range(metadata.num_row_groups))
    columns = (group.column(place) for group in groups for place in range(group.num_columns))
    size = sum(max(column.total_uncompressed_size, column.num_values) for column in columns)
    if size > min(MAX_UNPACKED, max(UNCHECKED_BYTES, MAX_RATIO * path.stat().st_size)):
        limit = f"{MAX_UNPACKED >> 30} GB, and {MAX_RATIO} times the packed size"
        raise refusal(path.name, f"The table unpacks to {size >> 20:,} MB. The limit is {limit}.")


def _plain(value: object) -> str | None:
    """Pictures and sound are left out."""
    return None if isinstance(value, bytes) else str(value)
