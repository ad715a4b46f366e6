"""Compile the hot loops; everything else about the package is in pyproject.toml."""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

NATIVE = Path("crossword_cp/native")

extensions = cythonize(
    [
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            include_dirs=[(NATIVE / "fill").as_posix()],
            depends=[header.as_posix() for header in NATIVE.rglob("*.h")],
            extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-g0"],
        )
        for source in sorted(NATIVE.rglob("_[a-z]*.py"))
    ],
    build_dir="build/cython",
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

setup(ext_modules=extensions)
