"""An editor's side of the Language Server Protocol, for the tests and the benchmark."""

import contextlib
import json
import os
import queue
import re
import subprocess
import threading
from pathlib import Path

PATIENCE_S = 60


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0"} | message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def offset_of(text, position):
    """The index in `text` of one of the protocol's positions, which must not be past the end of its line."""
    starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
    start = starts[position["line"]]
    units = re.match(r"[^\r\n]*", text[start:])[0].encode("utf-16-le")
    assert position["character"] * 2 <= len(units)
    return start + len(units[:position["character"] * 2].decode("utf-16-le"))


def position_of(text, part):
    lines = re.split(r"\r\n|\r|\n", text[:text.index(part)])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def covered(text, item):
    """What the range of `item` covers."""
    return text[offset_of(text, item["range"]["start"]):offset_of(text, item["range"]["end"])]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Editor:
    """Runs a server. File names are relative to `folder`."""

    def __init__(self, command, folder, **options):
        self.folder = Path(folder)
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.inbox = queue.Queue()
        self.reader = threading.Thread(target=self.read_all)
        self.reader.start()
        self.heard = []  # every message so far
        self.published = {}  # the last params for each URI
        self.versions = {}
        self.last_id = 0

    def read_all(self):
        try:
            while header := self.server.stdout.readline():
                length = int(re.fullmatch(rb"Content-Length: (\d+)\r\n", header)[1])
                assert self.server.stdout.readline() == b"\r\n"
                self.inbox.put(json.loads(self.server.stdout.read(length).decode()))
        finally:
            self.inbox.put(None)

    def end(self):
        """Closes the server's input, and returns its exit status."""
        with contextlib.suppress(BrokenPipeError):
            self.server.stdin.close()
        try:
            return self.server.wait(PATIENCE_S)
        finally:
            self.server.kill()
            self.server.wait()
            self.reader.join()
            self.server.stdout.close()

    def write(self, data):
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def hear(self):
        message = self.inbox.get(timeout=PATIENCE_S)
        assert message is not None, "the server has ended"
        self.heard.append(message)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        return message

    def hear_until(self, condition):
        while not condition():
            self.hear()

    def hear_method(self, method):
        while (message := self.hear()).get("method") != method:
            pass
        return message

    def hear_response(self):
        while "method" in (message := self.hear()):
            pass
        return message

    def notify(self, method, params=None):
        self.write(frame({"method": method, "params": params}))

    def exchange(self, method, params=None):
        self.last_id += 1
        self.write(frame({"id": self.last_id, "method": method, "params": params}))
        response = self.hear_response()
        assert response["id"] == self.last_id
        return response

    def request(self, method, params=None):
        response = self.exchange(method, params)
        assert "error" not in response, response
        return response["result"]

    def start(self, **params):
        """Initializes the server, and waits for its first check."""
        abilities = {"workspace": {"codeLens": {"refreshSupport": True}}}
        self.request("initialize", {"rootUri": self.folder.as_uri(), "capabilities": abilities} | params)
        self.notify("initialized", {})
        self.hear_method("ctxfs/didChange")
        return self

    def uri(self, name):
        return Path(os.path.normpath(self.folder / name)).as_uri()

    def ask(self, method, name, **params):
        return self.request(method, {"textDocument": {"uri": self.uri(name)}} | params)

    def edit_message(self, name, text):
        """The notification that gives a file this text, and opens it if need be."""
        version = self.versions[name] = self.versions.get(name, 0) + 1
        document = {"uri": self.uri(name), "version": version}
        if version == 1:
            return frame({"method": "textDocument/didOpen", "params": {"textDocument": document | {"text": text}}})
        return frame({"method": "textDocument/didChange",
                      "params": {"textDocument": document, "contentChanges": [{"text": text}]}})

    def await_version(self, name):
        self.hear_until(lambda: self.published.get(self.uri(name), {}).get("version") == self.versions[name])
        return self.diagnostics(name)

    def type(self, name, text):
        """Returns the diagnostics of the new text."""
        self.write(self.edit_message(name, text))
        return self.await_version(name)

    def close(self, name):
        del self.versions[name]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def diagnostics(self, name):
        return self.published.get(self.uri(name), {}).get("diagnostics", [])

    def codes(self, name):
        return sorted(diagnostic.get("code") for diagnostic in self.diagnostics(name))

    def await_codes(self, name, *codes):
        self.hear_until(lambda: self.codes(name) == sorted(codes))

    def actions(self, name, diagnostic, **context):
        return self.ask("textDocument/codeAction", name, range=diagnostic["range"],
                        context={"diagnostics": [diagnostic]} | context)

    def lenses(self, name, text):
        return [(covered(text, lens), lens["command"]["title"]) for lens in self.ask("textDocument/codeLens", name)]

    def hover(self, name, text, part):
        hover = self.ask("textDocument/hover", name, position=position_of(text, part))
        return hover and hover["contents"]["value"]
