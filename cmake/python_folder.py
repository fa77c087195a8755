"""Prints the folder, relative to an install prefix, where this Python's modules belong."""

import site
import sys
from pathlib import Path


def module_folder(prefix: Path) -> Path:
    for searched in (*site.getsitepackages(), site.getusersitepackages()):
        folder = Path(searched).resolve()
        if folder.parent.parent.parent == prefix:
            return folder.relative_to(prefix)
    # Python searches nothing under this prefix, so the user sets PYTHONPATH.
    return Path("lib", "python{}.{}".format(*sys.version_info), "site-packages")


if __name__ == "__main__":
    print(module_folder(Path(sys.argv[1]).resolve()))
