"""Keeping cached logs out of the garbage collector's way.

A full collection visits every tracked object, and a full cache holds millions, so it would stop the server for a
second. Entries and states are immutable and hold no reference cycles, so reference counting alone frees them.
`gc.freeze()` cannot be used for them: it would also freeze open connections, which do have cycles and would then leak.
"""

import ctypes
import gc
from typing import Final

import attrs

_untrack: Final = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("PyObject_GC_UnTrack", ctypes.pythonapi))


class _Exemptable(dict[type, bool]):
    def __missing__(self, cls: type) -> bool:
        self[cls] = cls is tuple or (attrs.has(cls) and "__slots__" in vars(cls))
        return self[cls]


_EXEMPTABLE: Final = _Exemptable()


def exempt(values: list[object]) -> None:
    """Stops the collector from tracking these values, and the tuples and attrs values that they hold."""
    while values:
        found = []
        for value in filter(gc.is_tracked, values):
            if _EXEMPTABLE[type(value)]:
                _untrack(value)
                found.append(value)
        values = gc.get_referents(*found)
