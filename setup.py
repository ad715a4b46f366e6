"""Compile the hot loops; everything else about the package is in pyproject.toml."""

import multiprocessing
import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

NATIVE = Path("crossword_cp/native")
HEADERS = sorted(NATIVE.rglob("*.h"))
CORES = os.cpu_count() or 1

extensions = cythonize(
    [
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
            depends=[each.as_posix() for each in HEADERS if each.parent in source.parents],
            extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-g0"],
        )
        for source in sorted(NATIVE.glob("*/_[a-z]*.py"))
    ],
    build_dir="build/cython",
    # A process that is not forked would begin by running this file again.
    nthreads=CORES if multiprocessing.get_start_method() == "fork" else 0,
    compiler_directives={
        "language_level": 3,
        "boundscheck": False,
        "wraparound": False,
        "cdivision": True,
        "auto_pickle": False,
    },
)
# Without a C compiler the package still installs, and solves through CP-SAT and PySAT.
for extension in extensions:
    extension.optional = True

setup(ext_modules=extensions, options={"build_ext": {"parallel": CORES}})
