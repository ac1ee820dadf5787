import os
import signal
from pathlib import Path

import pytest

os.environ["MPLBACKEND"] = "Agg"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already run on every core
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it


@pytest.fixture(scope="session")
def data_folder():
    """Public data sets, which are not part of the repository."""
    if not os.environ.get("SPINNET_DATA"):
        pytest.skip("SPINNET_DATA does not name a folder of data")
    return Path(os.environ["SPINNET_DATA"])


@pytest.fixture(scope="session", autouse=True)
def pinned_kernels_check_their_types():
    """In use nothing does, and a kernel would misread an array of another layout."""
    from numba import typeof  # only now, since it loads BLAS

    from spinnet.kernels import compiler

    def variant_for(dispatcher, first):
        variant, known = unchecked(dispatcher, first), compiler.compute_fingerprint(first)

        def call(*arguments):
            assert compiler.compute_fingerprint(arguments) == known, typeof(arguments)
            return variant(*arguments)

        return call

    unchecked = compiler._variant_for
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiler, "_variant_for", variant_for)
        yield
