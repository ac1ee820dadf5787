"""Keep NumPy's matrix products from starting threads that compete with a scan's own."""

import os
import sys
import threading
from contextlib import ExitStack
from functools import lru_cache

from threadpoolctl import ThreadpoolController


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Finding them takes milliseconds, and only an import can add one."""
    return ThreadpoolController().select(user_api="blas")


class _OneThread:
    """The limit is the whole process's, so it lasts until the last of several scans has ended."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock, self._scans, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._scans:
                self._limit.enter_context(_libraries(len(sys.modules)).limit(limits=1))
            self._scans += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._scans -= 1
            if not self._scans:
                self._limit.close()


one_blas_thread = _OneThread()
if sys.platform != "win32":  # the threads that held the lock, or ran scans, are not in the child
    os.register_at_fork(after_in_child=one_blas_thread.reset)
