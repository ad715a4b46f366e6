"""Stream a task's events as JSON Lines, for as long as its client stays."""

import asyncio
import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import get_type_hints

from starlette.types import Receive, Scope, Send

from crossword_cp.web.bodies import Body
from crossword_cp.web.guard import refusal
from crossword_cp.web.reading import BodyReader, Refused
from crossword_cp.web.worker import Event, Task, work

# A page that replaces its search needs the place that the old one is about to give up.
_SECONDS_TO_WAIT_FOR_A_PLACE = 2.0


@dataclass
class Pool:
    """The bounds on one kind of task."""

    name: str
    size: int
    seconds: float
    is_closing: Callable[[], bool]
    places: asyncio.Semaphore = field(init=False)

    def __post_init__(self) -> None:
        self.places = asyncio.Semaphore(self.size)


class TaskRoute:
    """A request gets its place before its body is read, so those that wait take no memory."""

    def __init__(self, task: Task, pool: Pool) -> None:
        self._task, self._pool = task, pool
        self._reader = BodyReader(get_type_hints(task)["body"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        pool = self._pool
        try:
            await asyncio.wait_for(pool.places.acquire(), _SECONDS_TO_WAIT_FOR_A_PLACE)
        except TimeoutError:
            cause = f"the server is busy with other {pool.name} ({pool.size} at most); try again"
            await refusal(429, cause)(scope, receive, send)
            return
        try:
            body = await self._reader.read(receive)
        except BaseException as error:
            pool.places.release()
            if not isinstance(error, Refused):
                raise
            await refusal(*error.args)(scope, receive, send)
            return
        await _TaskStream(self._task, body, pool).run(receive, send)


class _TaskStream:
    def __init__(self, task: Task, body: Body, pool: Pool) -> None:
        self._task, self._request, self._pool = task, body, pool
        self._abandoned = threading.Event()

    async def run(self, receive: Receive, send: Send) -> None:
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        watcher = asyncio.create_task(self._watch(receive))
        worker = asyncio.create_task(self._work(events))
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while event := await events.get():
                line = json.dumps(event, separators=(",", ":")).encode() + b"\n"
                await send({"type": "http.response.body", "body": line, "more_body": True})
            await send({"type": "http.response.body", "body": b""})
        finally:
            self._abandoned.set()
            watcher.cancel()
            await worker

    async def _watch(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._abandoned.set()

    async def _work(self, events: asyncio.Queue[Event | None]) -> None:
        """The place is given up when the child is done, however slowly the client reads."""
        pool, loop = self._pool, asyncio.get_running_loop()
        seconds = min(self._request.seconds or pool.seconds, pool.seconds)

        def emit(event: Event) -> None:
            loop.call_soon_threadsafe(events.put_nowait, event)

        def is_wanted() -> bool:
            return not (self._abandoned.is_set() or pool.is_closing())

        if seconds < (self._request.seconds or 0):
            emit({"note": f"the time limit was cut to {seconds:g} s, the most this server allows"})
        try:
            await asyncio.to_thread(work, self._task, self._request, seconds, emit, is_wanted)
        finally:
            pool.places.release()
            events.put_nowait(None)
