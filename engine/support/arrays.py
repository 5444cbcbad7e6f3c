"""Names for the kinds of array that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Records = NDArray[Any]

# Kernels index with unsigned numbers, which spares numba a check for negative ones.
Index = int | np.uint64

CACHE_LINE = 64  # Bytes.


def aligned(table: Records) -> Records:
    """A copy that starts on a cache line, so that a short row is fetched in one piece."""
    room = np.empty(table.nbytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    copy = room[start : start + table.nbytes].view(table.dtype).reshape(table.shape)
    copy[:] = table
    return copy
