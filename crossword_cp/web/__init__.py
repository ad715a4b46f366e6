"""The local page. Only `app`, `guard`, `reading`, `server` and `stream` need the `web` extra.

Each request is answered by a *task* in a child process, which imports no web framework.
"""
