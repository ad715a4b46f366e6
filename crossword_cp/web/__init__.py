"""The local page. Only `app`, `guard`, `server` and `stream` need the `web` extra.

Each request is answered by a *task* in a child process, which imports no web framework. A task
turns the request's body into a call of the public API, and yields the results as plain data.
"""
