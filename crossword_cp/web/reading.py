"""Read a request's body and check it against its type."""

import asyncio

from pydantic import TypeAdapter, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from crossword_cp.web.bodies import TaskBody

# The largest grid, with every cell marked in every way, has about half as many.
MAX_VALUES = 200_000
_SECONDS_TO_ARRIVE = 30.0


async def read_body(request: Request, adapter: TypeAdapter[TaskBody]) -> TaskBody:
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
