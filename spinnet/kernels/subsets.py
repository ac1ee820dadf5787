"""Random subsets of an exact size."""

import numpy as np

from spinnet.kernels.compiler import kernel
from spinnet.kernels.noise import draw_uniform, stream_of


@kernel
def mark_at_random(key: int, first: int, count: int, marks: np.ndarray) -> None:
    """Set `count` places in each row of `marks`, all False. A larger count keeps those places."""
    n = marks.shape[1]
    for row in range(len(marks)):
        if count == n:
            marks[row] = True
            continue
        stream, position, left = stream_of(key, first + row), 0, count
        while left:
            place = np.uint64(np.int64(draw_uniform(stream, position) * n))
            left -= not marks[row, place]
            marks[row, place] = True
            position += 1
