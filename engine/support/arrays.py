"""Names for the kinds of array that the engine passes around, and a way to lay one out."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Records = NDArray[Any]

# Kernels index with unsigned numbers, which spares numba a check for negative ones.
Index = int | np.uint64

CACHE_LINE = 64  # Bytes.


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Records:
    """They start on a cache line, so that a short row is fetched in one piece."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    return room[start : start + size].view(dtype).reshape(shape)
