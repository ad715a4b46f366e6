"""Admit a request, run its task, and stream the task's events as JSON Lines."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import get_type_hints

from pydantic import TypeAdapter, ValidationError
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import StreamingResponse

from crossword_cp.web.bodies import TaskBody
from crossword_cp.web.worker import Event, TaskFunction, work

# A page that replaces its search needs the place that the old one is about to give up.
_SECONDS_TO_WAIT_FOR_A_PLACE = 2.0
_SECONDS_TO_ARRIVE = 30.0
# The largest grid, with every cell marked in every way, has about half as many.
MAX_VALUES = 200_000


class TaskRunner:
    """Runs one kind of task: at most `size` at once, and each for at most `seconds`."""

    def __init__(self, kind: str, size: int, seconds: float, is_closing: Callable[[], bool]):
        self._busy = f"the server is busy with other {kind} ({size} at most); try again"
        self._places = asyncio.Semaphore(size)
        self._seconds = seconds
        self._is_closing = is_closing

    def endpoint(self, task: TaskFunction) -> Callable[[Request], Awaitable[StreamingResponse]]:
        """Make the function that answers the task's route."""
        adapter = TypeAdapter(get_type_hints(task)["body"])

        async def respond(request: Request) -> StreamingResponse:
            # The body is read only once it has a place, so requests that wait take no memory.
            try:
                await asyncio.wait_for(self._places.acquire(), _SECONDS_TO_WAIT_FOR_A_PLACE)
            except TimeoutError:
                raise HTTPException(429, self._busy) from None
            try:
                body = await _read_body(request, adapter)
            except BaseException:
                self._places.release()
                raise
            return self._start(task, body)

        return respond

    def _start(self, task: TaskFunction, body: TaskBody) -> StreamingResponse:
        """Start the task. It gives up its place when it ends, however slowly the client reads."""
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        client_left = threading.Event()

        def emit(event: Event) -> None:
            loop.call_soon_threadsafe(events.put_nowait, event)

        def is_wanted() -> bool:
            return not (client_left.is_set() or self._is_closing())

        async def run() -> None:
            try:
                await asyncio.to_thread(work, task, body, self._seconds, emit, is_wanted)
            finally:
                self._places.release()
                events.put_nowait(None)

        async def lines() -> AsyncIterator[str]:
            try:
                while event := await events.get():
                    yield json.dumps(event, separators=(",", ":")) + "\n"
            finally:
                # Starlette skips `stop` if it learns of a disconnection from a failed write.
                client_left.set()

        async def stop() -> None:
            client_left.set()
            await running

        running = asyncio.create_task(run())
        # The background task runs when the stream ends, or as soon as the client disconnects.
        return StreamingResponse(
            lines(), media_type="application/x-ndjson", background=BackgroundTask(stop)
        )


async def _read_body(request: Request, adapter: TypeAdapter[TaskBody]) -> TaskBody:
    """Return the checked body, or raise an `HTTPException` that names what is wrong with it."""
    try:
        return adapter.validate_json(await asyncio.wait_for(_content(request), _SECONDS_TO_ARRIVE))
    except (TimeoutError, ClientDisconnect):
        cause = f"the request did not arrive within {_SECONDS_TO_ARRIVE:g} s"
        raise HTTPException(408, cause) from None
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        field = ".".join(map(str, first["loc"])) or "the request"
        raise HTTPException(400, f"{field}: {first['msg'].removeprefix('Value error, ')}") from None


async def _content(request: Request) -> bytearray:
    """Collect the bytes, unless they hold too many values, each of which is costly to parse."""
    content, values = bytearray(), 0
    async for chunk in request.stream():
        values += chunk.count(b",") + chunk.count(b"[") + chunk.count(b"{")
        if values > MAX_VALUES:
            raise HTTPException(413, f"past the limit of {MAX_VALUES:,} values in a request")
        content += chunk
    return content
