"""Read a request's body, and refuse one that would be slow to parse before parsing it."""

import asyncio
import json

from pydantic import TypeAdapter, ValidationError
from starlette.types import Receive

from crossword_cp.web.bodies import Body

# The largest grid, with every cell marked in every way, has about half as many.
MAX_VALUES = 200_000
_SECONDS_TO_ARRIVE = 30.0
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text",
}


class Refused(Exception):
    """Its arguments are the status and the cause."""


class BodyReader:
    def __init__(self, kind: type[Body]) -> None:
        self._adapter = TypeAdapter(kind)

    async def read(self, receive: Receive) -> Body:
        try:
            parsed = json.loads(await asyncio.wait_for(_content(receive), _SECONDS_TO_ARRIVE))
        except TimeoutError:
            raise Refused(
                408, f"the request took over {_SECONDS_TO_ARRIVE:g} s to arrive"
            ) from None
        except (ValueError, RecursionError):
            raise Refused(400, "the request is not JSON") from None
        try:
            return self._adapter.validate_python(parsed)
        except ValidationError as error:
            first = error.errors(include_url=False, include_input=False)[0]
        where = ".".join(part for part in first["loc"] if isinstance(part, str)) or "the request"
        expected = _EXPECTED.get(first["type"].partition("_")[0])
        cause = f"must be {expected}" if expected else first["msg"].removeprefix("Value error, ")
        raise Refused(400, f"{where}: {cause}")


async def _content(receive: Receive) -> bytearray:
    """Time goes on the number of values, not on the bytes: an upload is one long string."""
    content, values, has_more = bytearray(), 0, True
    while has_more:
        message = await receive()
        chunk, has_more = message.get("body", b""), message.get("more_body", False)
        values += sum(map(chunk.count, (b",", b"[", b"{")))
        if values > MAX_VALUES:
            raise Refused(413, f"past the limit of {MAX_VALUES:,} values in a request")
        content += chunk
    return content
