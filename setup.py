"""For pip: builds the C library with CMake, and puts it inside the Python package."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

SOURCE = Path(__file__).resolve().parent
LIBRARY = "libfobrx.so.0"


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
        with tempfile.TemporaryDirectory() as build:
            subprocess.run(["cmake", "-S", SOURCE, "-B", build, "-DFOBRX_PROGRAM=OFF",
                            "-DFOBRX_INSTALL=OFF"], check=True)
            subprocess.run(["cmake", "--build", build, "--parallel", jobs], check=True)
            shutil.copy(Path(build, "src", LIBRARY), Path(self.build_lib, "fobrx", LIBRARY))


class ForOnePlatform(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


setup(version=re.findall(r"fobrx VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[0],
      cmdclass={"build_py": BuildWithLibrary}, distclass=ForOnePlatform)
