"""A module imports only from the floors below it, and nothing heavy loads before it is needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import spinnet as sn

PACKAGE = Path(sn.__file__).parent
FLOORS = [
    ["kernels"],  # and the private modules
    ["graphs", "observables", "patterns", "statistics", "theory"],
    ["models", "rules", "damage"],
    ["exact"],
    ["dynamics"],
    ["basins", "frustration", "maxent", "neural"],
    ["boltzmann"],
    ["studies"],
    ["plot", "io"],
    ["cli", "__main__"],
]
SOURCES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def floor_of(part):
    floors = [k for k, parts in enumerate(FLOORS) if part in parts]
    assert floors or part.startswith("_"), f"{part} has no floor"
    return floors[0] if floors else 0


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_down():
    for path in SOURCES:
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for top, *rest in imports_of(path):
            if top == "spinnet":
                assert (floor_of(rest[0]) if rest else floor_of("cli")) <= floor_of(part), path
            assert top not in ("numba", "llvmlite") or part == "kernels", path
            assert top not in ("xarray", "matplotlib") or floor_of(part) >= floor_of("studies"), (
                path
            )


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import spinnet.cli", {"numpy", "numba", "matplotlib", "xarray"}),
        ("import spinnet as sn; sn.relax(sn.Hopfield([1, 0]), [1, 1])", {"matplotlib", "xarray"}),
    ],
)
def test_heavy_libraries_load_on_demand(code, absent):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    assert absent.isdisjoint(subprocess.check_output(command, text=True).split())


def test_every_public_name_loads_and_is_documented():
    assert all(getattr(sn, name).__doc__ for name in sn.__all__)
