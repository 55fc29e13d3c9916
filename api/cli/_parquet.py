"""Writing an export's rows as Parquet, a batch at a time."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import islice
from typing import IO, Any, Final

from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema
from arro3.io import write_parquet

from projections.exports import Columns, Kind, as_text
from services.times import to_millis

_BATCH_ROWS: Final = 50_000
_TYPES: Final[Mapping[Kind, DataType]] = {
    "id": DataType.string(),
    "time": DataType.timestamp("ms", tz="UTC"),
    "text": DataType.string(),
    "integer": DataType.int64(),
    "number": DataType.float64(),
    "boolean": DataType.bool(),
    "json": DataType.string(),
}


def write(file: IO[bytes], columns: Columns, rows: Iterable[Mapping[str, Any]]) -> None:
    schema, rest = Schema([Field(name, _TYPES[kind]) for name, kind in columns.items()]), iter(rows)

    def batches() -> Iterator[RecordBatch]:
        while batch := list(islice(rest, _BATCH_ROWS)):
            arrays = [_array([row.get(name) for row in batch], kind) for name, kind in columns.items()]
            yield RecordBatch.from_arrays(arrays, schema=schema)

    write_parquet(RecordBatchReader.from_batches(schema, batches()), file, compression="zstd(3)")


def _array(values: list[Any], kind: Kind) -> Array:
    if kind == "time":
        millis = [value and to_millis(datetime.fromisoformat(value)) for value in values]
        return Array(millis, DataType.int64()).cast(_TYPES[kind])
    return Array(list(map(as_text, values)) if kind == "json" else values, _TYPES[kind])
