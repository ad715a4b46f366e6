"""Downloading a list. Every server is on loopback."""

import gzip
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from crossword_cp import InputError, get_list, read_words, remove_list
from crossword_cp.lexicon import named

LIST = b"CAT;50\nDOG;60\n"
PACKED = gzip.compress(LIST, mtime=0)
OK = b"HTTP/1.1 200 OK\r\n"


def whole(body, header="Server: test", status="200 OK", length=None):
    head = f"HTTP/1.1 {status}\r\n{header}\r\nContent-Length: {length or len(body)}\r\n\r\n"
    return head.encode() + body


def moved(to):
    return whole(b"", f"Location: {to}\r\nConnection: close", "302 Found")


GOOD = {
    "/list": whole(LIST),
    "/packed": whole(PACKED),
    "/encoded": whole(PACKED, "Content-Encoding: gzip"),
    "/moved": moved("/list"),
    "/unmeasured": OK + b"\r\n" + LIST,
    "/mislabelled": whole(LIST, "Content-Type: text/html; charset=binary"),
}
BAD = {
    "/missing": (whole(LIST, status="404 Not Found"), "answered 404"),
    "/accepted": (whole(LIST, status="202 Accepted"), "answered 202"),
    "/partial": (whole(LIST, status="206 Partial Content"), "answered 206"),
    "/circle": (moved("/circle"), "redirects"),
    "/cut": (whole(LIST, length=5000), "cut off at 14 of 5,000 bytes"),
    "/cut-chunk": (OK + b"Transfer-Encoding: chunked\r\n\r\n7\r\nCAT;50\n\r\n", "cut off"),
    "/cut-packed": (whole(PACKED[:-6]), "damaged"),
    "/cut-encoded": (OK + b"Content-Encoding: gzip\r\n\r\n" + PACKED[:-6], "damaged"),
    "/cut-in-a-line": (OK + b"\r\nCAT;50\nDOG;60\nEMU;6", "cut off"),
    "/cut-after-a-line": (OK + b"\r\nCAT;50\n", "cut off"),
    "/huge": (whole(LIST, length=10**12), "limit of 1 MB"),
    "/endless": (OK + b"\r\n" + LIST * 100_000, "limit of 1 MB"),
    "/page": (whole(b"\n<!DOCTYPE html>\n<html>\nPlease sign in\n</html>\n"), "web page"),
    "/json": (whole(b'{"message": "Bad credentials"}'), "JSON"),
    "/lfs": (whole(b"version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n"), "LFS"),
    "/message": (whole(b"Quota exceeded.\nTry again later.\n"), "a message"),
    "/labelled": (whole(b"Sorry\nClosed\n", "Content-Type: text/html"), "a message"),
    "/binary": (whole(bytes(range(256))), "not a text"),
    "/empty": (whole(b""), "no usable word"),
    "/silent": (b"", "download failed"),
}
ANSWERS = {
    **GOOD,
    **{path: answer for path, (answer, _) in BAD.items()},
    "/licence": whole(b"The licence\x1b[2J says so\n"),
    "/koi8": whole("кот;60\n".encode("koi8-r"), "Content-Type: text/plain; charset=KOI8-R"),
    "/wrong": whole("кот;60\n".encode("koi8-r"), "Content-Type: text/plain; charset=utf-8"),
    "/caf%C3%A9%20list": whole(LIST),
}


@contextmanager
def serving(answers, tls=None):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(answers[self.path])

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        if tls:
            running.socket = tls.wrap_socket(running.socket, server_side=True)
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{running.server_port}"
        finally:
            running.shutdown()


@pytest.fixture(scope="module")
def server():
    with serving(ANSWERS) as address:
        yield address


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROSSWORD_CP_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")


def kept():
    return {path.name: path.read_bytes() for path in Path("words").glob("[!.]*")}


def test_a_published_list_comes_with_its_licence(server, monkeypatch):
    local = named.Published("a list", f"{server}/list", f"{server}/licence")
    monkeypatch.setitem(named.PUBLISHED, "nexus", local)
    saved = get_list("nexus")
    assert (saved.size, saved.licence) == (2, "The licence[2J says so")
    assert set(kept()) == {"nexus.dict", "nexus.licence.txt"}
    remove_list("nexus")
    assert kept() == {}


@pytest.mark.parametrize("path", [*GOOD, "/café list"])
def test_any_list_can_be_downloaded(server, path):
    get_list("other", server + path)
    assert kept() == {"other.dict": LIST}


@pytest.mark.parametrize("path", BAD)
def test_a_bad_download_leaves_the_old_list(server, monkeypatch, path):
    monkeypatch.setattr("crossword_cp.formats.words.download.MAX_LIST_BYTES", 1 << 20)
    get_list("other", server + "/list")
    with pytest.raises(InputError, match=f"{path}: .*{BAD[path][1]}"):
        get_list("other", server + path, replace=True)
    assert kept() == {"other.dict": LIST}


def test_the_stated_charset_is_used_unless_another_is_named(server):
    get_list("stated", server + "/koi8")
    with pytest.raises(InputError, match="line 1 is not text in utf-8"):
        get_list("named", server + "/wrong")
    get_list("named", server + "/wrong", charset="koi8-r")
    assert list(read_words("stated")) == list(read_words("named")) == ["КОТ"]


def test_a_server_that_refuses():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="download failed"):
            get_list("other", f"http://127.0.0.1:{unheard.getsockname()[1]}/list")
    assert kept() == {}


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux trusts SSL_CERT_FILE")
def test_https_is_checked_and_never_left(server, monkeypatch, tmp_path):
    making = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(making.split(), check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    with serving(GOOD | {"/down": moved(server + "/list")}, tls) as secure:
        with pytest.raises(InputError, match="certificate"):
            get_list("other", secure + "/list")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        with pytest.raises(InputError, match="redirects from HTTPS"):
            get_list("other", secure + "/down")
        assert kept() == {}
        get_list("other", secure + "/moved")
    assert kept() == {"other.dict": LIST}
