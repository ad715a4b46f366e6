"""The real server over HTTP: its command, its guards, and what its tasks may claim."""

import base64
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from conftest import COMMAND

from crossword_cp import Design, Grid, LayoutProblem, Numbering, count, generate
from crossword_cp.native import is_compiled
from crossword_cp.web.app import _QUICK_TASKS, _SEARCHES
from crossword_cp.web.guard import MAX_REQUEST_BYTES, is_own_host
from crossword_cp.web.server import token_for
from crossword_cp.web.stream import MAX_VALUES

SERVE = [*(shlex.split(os.environ.get("CROSSWORD_CP_COMMAND", "")) or COMMAND), "serve"]
# This listens on loopback, as every test does, with the token that it would have on a network.
SERVE_WITH_A_TOKEN = [
    sys.executable,
    "-c",
    "import socket, sys; from crossword_cp.cli.app import run\n"
    "from crossword_cp.web import server\n"
    "with socket.socket() as unbound: token = server.token_for(unbound)\n"
    "server.token_for = lambda listener: token\n"
    "sys.exit(run(['serve', *sys.argv[1:]]))",
]
# The bundled list neither fills nor refutes an open grid of this size in any time a test has.
ENDLESS = {"grid": {"cells": [["."] * 10] * 10}}
SMALL = {"clues": "A: 1 4 5\nD: 1 2 3", "height": 3, "width": 3, "symmetry": "rotational"}


@dataclass
class Server:
    url: str
    process: subprocess.Popen

    def connect(self):
        return closing(HTTPConnection("127.0.0.1", urlsplit(self.url).port, timeout=60))

    def send(self, method, path, body=None, **headers):
        with self.connect() as connection:
            connection.request(method, path, body, {"content-type": "application/json"} | headers)
            response = connection.getresponse()
            return response, response.read().decode()

    def events(self, task, body):
        response, text = self.send("POST", f"/api/{task}", json.dumps(body))
        assert response.status == 200, text
        return [json.loads(line) for line in text.splitlines()]

    def result(self, task, body):
        last = self.events(task, body)[-1]
        assert "result" in last, last
        return last["result"]

    @contextmanager
    def searching(self):
        """Hold a connection to a search that has begun and will not end."""
        with self.connect() as connection:
            headers = {"content-type": "application/json"}
            connection.request("POST", "/api/fill", json.dumps(ENDLESS), headers)
            with connection.getresponse() as response:
                assert "progress" in json.loads(response.readline())
                yield response


def heed_ctrl_c():
    """A shell's background job, as a test run may be, passes on an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def serving(folder, *options, env=None, command=SERVE):
    with open(folder / "server.log", "w") as log:
        process = subprocess.Popen(
            [*command, "--port", "0", *options],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env=os.environ | (env or {}),
            preexec_fn=heed_ctrl_c if os.name == "posix" else None,
        )
    try:
        url = process.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:"), (folder / "server.log").read_text()
        yield Server(url, process)
    finally:
        process.terminate()
        process.communicate(timeout=30)
    assert "Traceback" not in (said := (folder / "server.log").read_text()), said


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), "--no-browser", "--jobs", "1") as running:
        yield running


def upload(name, text):
    return {"name": name, "base64": base64.b64encode(text.encode()).decode()}


def clue_text(grid):
    numbering = Numbering.of(grid)
    across, down = (" ".join(map(str, numbers)) for numbers in (numbering.across, numbering.down))
    return f"Across: {across}\nDown: {down}"


def tall_problem():
    """With no symmetry required, it has more layouts than a double can count."""
    band = ["....#...."] * 3 + ["###......", ".........", "......###", ".........", "...###..."]
    rows = band + [row[::-1] for row in band[-2::-1]]
    grid = Grid(rows * 4)
    return grid, LayoutProblem(grid.height, grid.width, Numbering.of(grid), symmetry="none")


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)


def test_without_the_extra_one_message_says_how_to_get_it():
    done = run_python(
        "import sys; sys.modules['uvicorn'] = sys.modules['fastapi'] = None\n"
        "from crossword_cp.cli.app import run; sys.exit(run(['serve']))"
    )
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert "pip install 'crossword-cp[web]'" in message


def test_neither_help_nor_a_task_imports_the_web_framework():
    done = run_python(
        "import sys; from crossword_cp.cli.app import run; run(['--help'])\n"
        "from crossword_cp.web import file_tasks, fill_tasks, layout_tasks, worker\n"
        "print({'fastapi', 'starlette', 'pydantic', 'uvicorn'} & set(sys.modules))"
    )
    assert "serve" in done.stdout
    assert done.stdout.splitlines()[-1] == "set()"


def test_bad_options_are_named(cli, server):
    for option, value, cause in (
        ("--port", urlsplit(server.url).port, "is in use"),
        ("--port", 70000, "from 0 to 65535"),
        ("--timeout", "nan", "positive number"),
        ("--jobs", 0, "at least 1"),
    ):
        outcome = cli("serve", "--no-browser", option, value)
        assert outcome.code == 2
        assert option in outcome.err and cause in outcome.err


@pytest.mark.skipif(os.name != "posix", reason="it needs a named pipe and SIGINT")
def test_it_opens_a_browser_bounds_time_and_ends_on_ctrl_c(tmp_path):
    os.mkfifo(tmp_path / "opened")
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$1" > opened\n')
    browser.chmod(0o755)
    with serving(tmp_path, "--timeout", "1", env={"BROWSER": str(browser)}) as server:
        opened = subprocess.check_output(["cat", "opened"], cwd=tmp_path, text=True, timeout=60)
        assert opened.strip() == server.url
        result = server.result("fill", ENDLESS | {"seconds": 1000})
        assert (result["status"], result["complete"]) == ("timeout", False)
        assert not result["conflict"] and bool(result["trouble"]) == is_compiled()
        with server.searching() as response:
            server.process.send_signal(signal.SIGINT)
            assert json.loads(response.readlines()[-1]) == {"error": "the server was stopped"}
        assert server.process.wait(30) == 130


def test_the_page_may_load_nothing_from_elsewhere(server):
    response, page = server.send("GET", "/")
    assert "default-src 'self'" in response.getheader("content-security-policy")
    linked = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert "main.js" in linked
    assert {server.send("GET", f"/{name}")[0].status for name in linked} == {200}
    for path in ("/docs", "/openapi.json", "/../app.py", "/%2e%2e/app.py"):
        assert server.send("GET", path)[0].status == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:1234", "origin": "http://localhost:1234"}, 200),
        ({"host": "foreign.example"}, 403),
        ({"host": "foreign.example", "origin": "http://foreign.example"}, 403),
        ({"origin": "http://foreign.example"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"content-type": "text/plain"}, 415),
        ({"content-length": str(MAX_REQUEST_BYTES + 1)}, 413),
    ],
)
def test_foreign_and_oversized_requests_are_refused(server, headers, status):
    response, _ = server.send("POST", "/api/layouts", json.dumps(SMALL), **headers)
    assert response.status == status


def test_only_a_loopback_listener_goes_without_a_token():
    """A socket that is not bound has the address 0.0.0.0, as one on every interface has."""
    with socket.socket() as private, socket.socket() as public:
        private.bind(("127.0.0.1", 0))
        assert token_for(private) is None
        assert len(token_for(public)) >= 22 and token_for(public) != token_for(public)


def test_the_page_and_every_route_need_the_token_of_the_printed_link(tmp_path):
    (tmp_path / "words").mkdir()
    (tmp_path / "words" / "paid.dict").write_text("QUOKKA;50\n")
    body = json.dumps({"named": ["paid"], "bundled": False, "query": "*"})
    routes = [("GET", "/")] + [
        ("POST", f"/api/{task.__name__}") for task in _SEARCHES + _QUICK_TASKS
    ]
    env = {"CROSSWORD_CP_DATA": str(tmp_path)}
    with serving(tmp_path, "--no-browser", env=env, command=SERVE_WITH_A_TOKEN) as server:
        right = urlsplit(server.url).query
        for wrong in ("", "token=", "token=%C3%A9", right[:-1], right + "x"):
            for method, path in routes:
                response, text = server.send(method, f"{path}?{wrong}", body)
                assert response.status == 403 and "token is missing or wrong" in text, path
        assert server.send("GET", f"/?{right}")[0].status == 200
        assert "QUOKKA" in server.send("POST", f"/api/search?{right}", body)[1]


def test_a_body_of_unstated_size_and_a_foreign_get_are_refused(server):
    chunked = {"transfer-encoding": "chunked"}
    assert server.send("POST", "/api/layouts", b"0\r\n\r\n", **chunked)[0].status == 411
    assert server.send("GET", "/", host="foreign.example")[0].status == 403


@pytest.mark.parametrize(
    ("header", "listening_on", "is_own"),
    [
        ("[::1]:8642", "127.0.0.1", True),
        ("LOCALHOST", "127.0.0.1", True),
        ("localhost.foreign.example", "127.0.0.1", False),
        ("localhost:80@foreign.example", "127.0.0.1", False),
        ("", "127.0.0.1", False),
        ("192.0.2.7:8642", "127.0.0.1", False),
        ("192.0.2.7:8642", "0.0.0.0", True),
        ("foreign.example", "0.0.0.0", False),
        ("desk.example:8642", "desk.example", True),
    ],
)
def test_which_hosts_name_the_server(header, listening_on, is_own):
    assert is_own_host(header, listening_on) == is_own


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "JSON"),
        ("[" * 5000, "JSON"),
        ("[]", "the request: "),
        (json.dumps({"height": 3, "width": 3}), "clues: Field required"),
        (json.dumps(SMALL | {"drawn": ["...", 7]}), "drawn.1: Input should be a valid string"),
        (json.dumps(SMALL | {"height": "tall"}), "height: Input should be a valid integer"),
        (json.dumps(SMALL | {"path": "clues.txt"}), "path"),
        (json.dumps(SMALL | {"seconds": -1}), "more than 0 seconds"),
        (json.dumps(SMALL | {"seconds": float("nan")}), "seconds"),
    ],
)
def test_a_malformed_request_is_told_why(server, body, cause):
    response, text = server.send("POST", "/api/layouts", body)
    assert response.status == 400
    assert cause in text


@pytest.mark.parametrize(
    ("task", "body", "cause"),
    [
        ("layouts", SMALL | {"start": 9}, "the starting square is a column from 1 to 3"),
        ("layouts", SMALL | {"height": 65}, "past the limit of 64"),
        ("fill", {"grid": {"cells": []}}, "at least one row"),
        ("fill", ENDLESS | {"bundled": False}, "there is no word list"),
        ("fill", ENDLESS | {"lists": [{"name": "mine", "base64": "é"}]}, "mine: the upload"),
        ("fill", ENDLESS | {"named": ["../words"]}, "no longer a list named ../words"),
        ("layouts", SMALL | {"answers": "cat"}, "write an answer as 17A=WORD"),
        ("candidates", ENDLESS | {"slot": "99A"}, "no slot 99A"),
        ("puzzle", {"file": upload("ragged.txt", "...\n..\n...")}, "ragged.txt, line 2"),
    ],
)
def test_bad_input_gets_an_error_that_names_the_cause(server, task, body, cause):
    assert cause in server.events(task, body)[-1]["error"]


def test_a_body_of_very_many_values_is_refused_unparsed(server):
    """It is not even JSON, which parsing it would have found."""
    response, text = server.send("POST", "/api/fill", "[]," * MAX_VALUES)
    assert response.status == 413 and "values" in text


def test_a_request_that_must_wait_is_refused_before_its_body_has_come(server):
    with server.searching():
        response, _ = server.send("POST", "/api/fill", "{", **{"content-length": "30000000"})
    assert response.status == 429


def test_a_client_that_leaves_halfway_through_its_request_gives_up_its_place(server):
    with server.connect() as connection:
        headers = {"content-type": "application/json", "content-length": "1000"}
        connection.request("POST", "/api/fill", "{", headers)
    assert server.result("layouts", SMALL)["count"] == "1"


def test_a_time_limit_that_is_cut_gets_a_note(server):
    assert "cut to 120 s" in server.events("layouts", SMALL | {"seconds": 500})[0]["note"]


def test_a_name_in_a_request_is_never_a_path(server, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("CAT\nO#E\nWIN\n")
    found = server.result("puzzle", {"file": upload(str(private), "##A\n##B\n")})
    assert found["cells"] == [list("##A"), list("##B")]
    lists = {"lists": [upload(str(private), "ONE")], "bundled": False}
    assert server.result("review", ENDLESS | lists)["words"] == 1
    assert private.read_text() == "CAT\nO#E\nWIN\n"


def test_searches_are_bounded_and_stop_when_their_client_leaves(server):
    with server.searching():
        response, text = server.send("POST", "/api/layouts", json.dumps(SMALL))
        assert response.status == 429 and "busy" in text
        body = {"format": "text", "grid": {"cells": [list("AB")] * 2}, "document": {}}
        saved = server.result("download", body)
        assert base64.b64decode(saved["base64"]) == b"AB\nAB\n"
    # The one place is given up only after the process that held it has ended.
    assert server.result("layouts", SMALL)["count"] == "1"


def test_counts_and_places_are_exact_past_two_to_the_53(server):
    grid, problem = tall_problem()
    total = count(problem).count
    assert float(total) != total
    body = {"clues": clue_text(grid), "height": grid.height, "width": 9, "symmetry": "none"}
    result = server.result("layouts", body | {"first": str(total - 2)})
    assert (result["count"], result["first"]) == (str(total), str(total - 2))
    last_two = {Grid(layout["cells"]) for layout in result["layouts"]}
    assert [Numbering.of(each) for each in last_two] == [problem.numbering] * 2


def test_a_count_that_runs_out_of_time_settles_nothing(server):
    (grid,) = generate(Design(25, 25), limit=1)
    body = {"clues": clue_text(grid), "height": 25, "width": 25, "symmetry": "none"}
    result = server.result("layouts", body | {"seconds": 0.5})
    assert (result["status"], result["complete"]) == ("timeout", False)
    assert result["count"] == str(len(result["layouts"])) and not result["odds"]
    assert server.result("hint", body | {"kind": "next", "seconds": 0.2})["status"] == "timeout"


def test_remedies_name_the_page_s_controls(server):
    result = server.result("layouts", SMALL | {"start": 2})
    assert result["status"] == "impossible"
    assert [fix["text"] for fix in result["fixes"]] == ["put square 1 in column 1"]


def test_a_hint_gives_away_nothing_else(server):
    result = server.result("hint", SMALL | {"kind": "next", "symmetry": "rotational"})
    assert (result["settings"], result["cells"]) == ({"start": "1"}, [])
    assert set(result) == {
        "status",
        "tone",
        "text",
        "detail",
        "settings",
        "cells",
        "applies",
        "slips",
    }
