"""Redraw every figure, or those that are named. `settings.py` lists what the scripts read."""

import argparse
import subprocess
import sys
from pathlib import Path

SCRIPTS = {
    path.stem: path
    for path in sorted(Path(__file__).parent.glob("*.py"))
    if path.stem not in ("redraw", "settings")
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SCRIPTS))
    names, failed = parser.parse_args().names or SCRIPTS, []
    if unknown := [name for name in names if name not in SCRIPTS]:
        parser.error(f"no figure is called {unknown[0]}; see --help")
    for name in names:
        print(f"== {name}", flush=True)
        if subprocess.run([sys.executable, SCRIPTS[name]]).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"not drawn: {', '.join(failed)}")


if __name__ == "__main__":
    main()
