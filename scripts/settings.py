"""What the scripts read from the environment.

SPINNET_FIGURES  where to draw; by default the repository's figures/
SPINNET_DATA     the folder of public data sets
SPINNET_QUICK    if set, everything runs at a small size, to check that it works
"""

import os
import sys
from pathlib import Path

FIGURES = Path(os.environ.get("SPINNET_FIGURES") or Path(__file__).parents[1] / "figures")


def size[Size](full: Size, quick: Size) -> Size:
    return quick if os.environ.get("SPINNET_QUICK") else full


def data(name: str) -> Path:
    path = Path(os.environ.get("SPINNET_DATA", ""), name)
    if not path.exists():
        sys.exit(f"set SPINNET_DATA to a folder that holds {name}; see docs/validation.md")
    return path
