"""Fill crossword grids and rebuild diagramless layouts.

`__init__.pyi` lists the public names; every submodule is private. Each name is imported on first
use, so that a command pays only for what it runs.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
