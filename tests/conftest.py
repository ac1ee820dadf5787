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
