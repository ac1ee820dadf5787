"""An RBM's learning from rows that come in chunks, with no end in sight."""

from copy import deepcopy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_count
from spinnet._memory import row_blocks
from spinnet.boltzmann.layers import BLOCK
from spinnet.boltzmann.training import RATE, Trainable, option

_FIRST_REVIEW, _TRIAL_STEPS = 16, 64  # of a stream
_CLEAR_WIN = 0.9  # a rough likelihood is off by some percent, and a stream never changes back


class Streamable(Trainable):
    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Go on learning, from one pass over X. A row counts the same in a chunk of any size."""
        fitted = self.__sklearn_is_fitted__()
        rows, size = self._rows(X, fitted=fitted), check_count(self.batch_size, "batch_size", 1)
        rate = option(self.rate, "rate", RATE)
        if not fitted:
            self._start(rows.shape[1])
        while len(rows) and self.method == "auto" and self.method_ == "persistent":
            part, rows = np.split(rows, [self._next_review(size) - self.rows_seen_])
            self._stream_watched(part, rate, size)
        if len(rows):
            self._stream(rows, rate, size)
        return self

    def _stream(self, rows: np.ndarray, rate: float, size: int) -> None:
        if self.method == "auto" and self.method_ == "weighted":
            size = min(size, BLOCK)  # the weights cost its square
        blocks = row_blocks(len(rows), 1, size)
        steps = ((rows[block], self._streaming_rate(rate, block, size)) for block in blocks)
        self._learn(rows, steps, len(blocks))
        self.examples_ = np.concatenate([rows[-BLOCK:], self.examples_])[:BLOCK]

    def _stream_watched(self, rows: np.ndarray, rate: float, size: int) -> None:
        """A stream cannot go back, so a weighted copy runs beside trapped chains for a trial."""
        review, rivals = self._next_review(size), self.rivals_
        for machine in [self, *rivals]:
            machine._stream(rows, rate, size)
        if self.rows_seen_ < review:
            return
        self.rivals_ = []
        if rivals:
            self._give_way_to(rivals[0], self.examples_, _CLEAR_WIN)
        elif self._is_trapped():
            rival = deepcopy(self)
            rival.method_, rival.chains_ = "weighted", rival.chains_[:BLOCK]
            self.rivals_ = [rival]

    def _next_review(self, size: int) -> int:
        """The rows seen by then: it comes each time that they have doubled, and after a trial."""
        period = size * (_TRIAL_STEPS if self.rivals_ else _FIRST_REVIEW)
        passed = self.rows_seen_ // period
        return period * (passed + 1 if self.rivals_ else 1 << passed.bit_length())

    def _streaming_rate(self, rate: float, block: slice, size: int) -> float:
        """It falls as one over the root of the steps taken."""
        taken = (self.rows_seen_ + block.start) / size
        return rate * (block.stop - block.start) / size / (2 * (1 + taken / 1000) ** 0.5)
