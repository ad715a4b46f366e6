"""The routes: the page's files, and one `POST /api/NAME` for each task."""

import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import get_type_hints

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from crossword_cp.web import file_tasks, fill_tasks, layout_tasks
from crossword_cp.web.bodies import Body
from crossword_cp.web.guard import Guard, refusal
from crossword_cp.web.stream import Pool, TaskStream
from crossword_cp.web.worker import Task

_MOST_ERRANDS = 2
_SECONDS_PER_ERRAND = 30.0
_SEARCHES: list[Task] = [
    layout_tasks.layouts,
    layout_tasks.hint,
    fill_tasks.fill,
    fill_tasks.improve,
    fill_tasks.candidates,
]
# These have places of their own, so that long searches never keep anyone from saving their work.
_ERRANDS: list[Task] = [fill_tasks.review, file_tasks.clues, file_tasks.puzzle, file_tasks.download]


def build(host: str, seconds: float, searches: int, is_closing: Callable[[], bool]) -> ASGIApp:
    # The generated documentation pages would load their scripts from elsewhere.
    app = FastAPI(openapi_url=None)
    app.exception_handler(RequestValidationError)(_refuse_malformed)
    for tasks, pool in (
        (_SEARCHES, Pool("searches", searches, seconds, is_closing)),
        (_ERRANDS, Pool("files and word lists", _MOST_ERRANDS, _SECONDS_PER_ERRAND, is_closing)),
    ):
        for task in tasks:
            _add_route(app, task, pool)
    # The Windows registry may call .js plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, host)


def _add_route(app: FastAPI, task: Task, pool: Pool) -> None:
    async def endpoint(body: Body) -> Response:
        return TaskStream(task, body, pool)

    # FastAPI validates against the annotation, and each task names its own kind of body.
    endpoint.__annotations__["body"] = get_type_hints(task)["body"]
    app.post(f"/api/{task.__name__}")(endpoint)


async def _refuse_malformed(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    where = ".".join(part for part in first["loc"][1:] if isinstance(part, str)) or "the request"
    return refusal(400, f"{where}: {first['msg'].removeprefix('Value error, ')}")
