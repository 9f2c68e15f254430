"""The life of a server, and messages that break the protocol."""

import pytest
from lsp.editor import frame

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED, FAILED = -32002, -32800, -32803
REQUESTS = ["textDocument/codeAction", "textDocument/codeLens", "textDocument/hover", "textDocument/definition",
            "ctxfs/context"]


def assert_it_works(editor):
    assert [diagnostic["code"] for diagnostic in editor.type("sub/CLAUDE.md", "@docs/gone.md\n")] == ["import-missing"]


def test_its_life(launch):
    editor = launch()
    assert editor.exchange("textDocument/hover", {})["error"]["code"] == NOT_INITIALIZED
    editor.write(editor.edit_message("CLAUDE.md", "@docs/gone.md\n"))  # dropped
    editor.start()
    assert editor.published == {}
    assert editor.exchange("initialize", {})["error"]["code"] == INVALID_REQUEST
    assert editor.exchange("no/suchMethod")["error"]["code"] == METHOD_NOT_FOUND
    editor.notify("no/suchMethod")
    assert editor.request("shutdown") is None
    assert editor.exchange("textDocument/hover", {})["error"]["code"] == INVALID_REQUEST
    editor.notify("exit")
    assert editor.server.wait(60) == 0


def test_an_end_without_a_shutdown_is_a_failure(launch):
    editor = launch().start()
    editor.notify("exit")
    assert editor.server.wait(60) == 1
    editor = launch().start()
    editor.write(b"Content-Length: 100\r\n\r\n{")
    assert editor.end() == 1


def test_all_that_came_before_the_end_is_answered(repo):
    messages = frame({"id": "a", "method": "initialize"}) + frame({"id": "b", "method": "shutdown"})
    assert repo.run("lsp", input=messages.decode()).stdout.endswith('{"jsonrpc":"2.0","id":"b","result":null}')


@pytest.mark.parametrize(("words", "folder", "reason"), [([], "gone", "cannot open"), (["--agent", "x"], "", "agent")])
def test_a_launch_that_cannot_be_is_refused(repo, launch, words, folder, reason):
    error = launch(*words).exchange("initialize", {"rootUri": (repo / folder).as_uri()})["error"]
    assert error["code"] == FAILED and reason in error["message"]


@pytest.mark.parametrize(("data", "code"), [
    (b"Hello\r\n\r\n", PARSE_ERROR),
    (b"Content-Type: a\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: -1\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: two\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: 2000000000\r\n", PARSE_ERROR),
    (b"Content-Length: " + b"9" * 99 + b"\r\n\r\n{}", PARSE_ERROR),
    (b"\0\xff" * 5000, PARSE_ERROR),
    (frame(b""), PARSE_ERROR),
    (frame(b'{"id": 1, "method"'), PARSE_ERROR),
    (frame(b"[" * 100000), PARSE_ERROR),
    (frame(b"[]"), INVALID_REQUEST),
    (frame(b"null"), INVALID_REQUEST),
    (frame({"id": 7}), INVALID_REQUEST),
    (frame({"id": 7, "method": 7}), INVALID_REQUEST),
    (frame({"id": [], "method": "shutdown"}), INVALID_REQUEST),
    (frame(b'{"id": "\xff", "method": "\xff\\ud800\\u0000"}'), METHOD_NOT_FOUND),
], ids=lambda value: repr(value)[:40])
def test_a_bad_message_is_refused_at_once_and_the_next_is_served(launch, data, code):
    editor = launch().start()
    editor.write(data)
    assert editor.hear_response()["error"]["code"] == code
    assert_it_works(editor)
    assert len([message for message in editor.heard if "error" in message]) == 1


def test_a_message_may_come_in_pieces_and_with_other_headers(launch):
    editor = launch().start()
    message = frame({"id": 9, "method": "shutdown"}).replace(b"Content-Length", b"Content-Type: a\r\ncontent-length")
    for byte in message:
        editor.write(bytes([byte]))
    assert editor.hear_response() == {"jsonrpc": "2.0", "id": 9, "result": None}


def test_params_of_the_wrong_type(repo, launch):
    repo.write({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": "A.\n"})
    editor = launch().start()
    document = {"uri": editor.uri("CLAUDE.md")}
    editor.type("CLAUDE.md", "@docs/a.md\n")
    for wrong in [None, 7, -1, 1e300, "a", [], [7], {}, {"line": "0"}, {"line": -1, "character": 0}]:
        for method in REQUESTS:
            for params in (wrong, {"textDocument": wrong}):
                assert editor.exchange(method, params)["error"]["code"] == INVALID_PARAMS
        for method in ("codeAction", "hover", "definition"):
            params = {"textDocument": document, "position": wrong, "range": {"start": wrong, "end": wrong}}
            assert editor.exchange(f"textDocument/{method}", params)["error"]["code"] == INVALID_PARAMS
        for event in ("Open", "Change", "Save"):
            editor.notify(f"textDocument/did{event}", wrong)
            for changes in (wrong, [wrong], [{"text": "@docs/a.md\n", "range": wrong}]):
                editor.notify(f"textDocument/did{event}", {"textDocument": document, "contentChanges": changes})
        editor.notify("textDocument/didClose", {"textDocument": wrong})
        editor.notify("$/cancelRequest", wrong)
    assert editor.ask("textDocument/hover", "CLAUDE.md", position={"line": 1e300, "character": 1e300}) is None
    assert editor.hover("CLAUDE.md", "@docs/a.md\n", "docs")
    assert_it_works(editor)


def test_uris_of_no_file(repo, launch):
    repo.write({"CLAUDE.md": "@docs/gone.md\n"})
    editor = launch().start()
    for uri in ["", "untitled:1", "file://far" + str(repo / "CLAUDE.md"), "file:///a%00b", "file:///%zz", "file:///",
                repo.path.as_uri(), editor.uri("CLAUDE.md/a"), editor.uri("a" * 300), editor.uri("a/" * 3000),
                editor.uri("b/" * 200)]:
        editor.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "version": 1, "text": "# Title\n"}})
        assert editor.request("textDocument/codeLens", {"textDocument": {"uri": uri}}) == []
        editor.exchange("ctxfs/context", {"textDocument": {"uri": uri}})
    assert_it_works(editor)
    assert editor.codes("CLAUDE.md") == ["import-missing"]


def test_a_waiting_request_can_be_cancelled(launch):
    editor = launch().start()
    request = {"id": "x", "method": "ctxfs/context", "params": {"textDocument": {"uri": editor.uri("a.c")}}}
    editor.write(frame(request) + frame({"method": "$/cancelRequest", "params": {"id": "x"}}))
    assert editor.hear_response()["error"]["code"] == CANCELLED


def test_a_text_past_the_limit_is_a_finding(launch):
    assert [diagnostic["code"] for diagnostic in launch().start().type("CLAUDE.md", "a\n" * (3 << 20))] == [
        "file-unreadable"]
