"""The local page. `app`, `guard`, `server` and `stream` need the `web` extra; the rest do not.

Each request is answered by a *task* in a child process, which imports no web framework.
"""
