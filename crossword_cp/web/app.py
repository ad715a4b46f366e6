"""The routes: the page's files, and one `POST /api/NAME` for each task."""

import mimetypes
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp

from crossword_cp.web import file_tasks, fill_tasks, layout_tasks, word_tasks
from crossword_cp.web.guard import Guard
from crossword_cp.web.stream import TaskRunner
from crossword_cp.web.worker import TaskFunction

_MOST_QUICK_TASKS = 2
_SECONDS_PER_QUICK_TASK = 30.0
_SEARCHES: list[TaskFunction] = [
    layout_tasks.layouts,
    layout_tasks.fits,
    layout_tasks.hint,
    fill_tasks.fill,
    fill_tasks.polish,
    fill_tasks.candidates,
    fill_tasks.rework,
    fill_tasks.design,
]
# These have places of their own, so that long searches never keep anyone from saving their work.
_QUICK_TASKS: list[TaskFunction] = [
    fill_tasks.review,
    fill_tasks.references,
    fill_tasks.fillability,
    word_tasks.lists,
    word_tasks.offers,
    word_tasks.search,
    file_tasks.clues,
    file_tasks.puzzle,
    file_tasks.clued,
    file_tasks.download,
]


def build(
    host: str, token: str | None, seconds: float, jobs: int, is_closing: Callable[[], bool]
) -> ASGIApp:
    """Make the app for a server on `host`. If there is a `token`, requests must carry it."""
    # The generated documentation pages would load their scripts from elsewhere.
    app = FastAPI(openapi_url=None, exception_handlers={HTTPException: _refuse})
    searches = TaskRunner("searches", jobs, seconds, is_closing)
    quick = TaskRunner(
        "files and word lists", _MOST_QUICK_TASKS, _SECONDS_PER_QUICK_TASK, is_closing
    )
    for tasks, runner in ((_SEARCHES, searches), (_QUICK_TASKS, quick)):
        for task in tasks:
            app.add_route(f"/api/{task.__name__}", runner.endpoint(task), methods=["POST"])
    # The Windows registry may call .js plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, host, token)


async def _refuse(request: Request, error: HTTPException) -> PlainTextResponse:
    return PlainTextResponse(error.detail, error.status_code)
