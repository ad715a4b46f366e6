"""The routes: the page's files, and one `POST /api/NAME` for each task."""

import mimetypes
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.routing import Route
from starlette.types import ASGIApp

from crossword_cp.web import (
    file_tasks,
    fill_tasks,
    hint_tasks,
    layout_tasks,
    review_tasks,
    word_tasks,
)
from crossword_cp.web.guard import Guard
from crossword_cp.web.stream import Pool, TaskRoute
from crossword_cp.web.worker import Task

_MOST_ERRANDS = 2
_SECONDS_PER_ERRAND = 30.0
_SEARCHES: list[Task] = [
    layout_tasks.layouts,
    layout_tasks.fits,
    hint_tasks.hint,
    hint_tasks.nudge,
    fill_tasks.fill,
    fill_tasks.improve,
    fill_tasks.candidates,
    fill_tasks.rework,
    fill_tasks.design,
]
# These have places of their own, so that long searches never keep anyone from saving their work.
_ERRANDS: list[Task] = [
    review_tasks.review,
    review_tasks.fillability,
    word_tasks.lists,
    word_tasks.offers,
    word_tasks.search,
    file_tasks.clues,
    file_tasks.puzzle,
    file_tasks.clued,
    file_tasks.download,
]


def build(host: str, seconds: float, searches: int, is_closing: Callable[[], bool]) -> ASGIApp:
    # The generated documentation pages would load their scripts from elsewhere.
    app = FastAPI(openapi_url=None)
    for tasks, pool in (
        (_SEARCHES, Pool("searches", searches, seconds, is_closing)),
        (_ERRANDS, Pool("files and word lists", _MOST_ERRANDS, _SECONDS_PER_ERRAND, is_closing)),
    ):
        for task in tasks:
            app.router.routes.append(
                Route(f"/api/{task.__name__}", TaskRoute(task, pool), methods=["POST"])
            )
    # The Windows registry may call .js plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, host)
