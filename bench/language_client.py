"""A client of `osier lsp` that times what it asks."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

Message = dict[str, Any]


class Cost(NamedTuple):
    """In seconds. The server's processor time changes little when the machine is busy."""

    wall: float
    processor: float

    def since(self, start: "Cost") -> "Cost":
        return Cost(self.wall - start.wall, self.processor - start.processor)


class Client:
    """Has one document open. Its text is ASCII, so columns need no conversion."""

    def __init__(self, file: Path) -> None:
        self.text, self.version, self.last_id = file.read_text(), 0, 0
        self.document = {"uri": file.as_uri()}
        start = Cost(time.perf_counter(), 0)
        self.server = subprocess.Popen(
            ["osier", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.request("initialize", {"processId": os.getpid(), "capabilities": {}})
        self.send({"method": "initialized", "params": {}})
        opened = self.document | {"languageId": "osier", "version": 0, "text": self.text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        self.diagnostics()
        self.start = self.now().since(start)

    def now(self) -> Cost:
        clock = ~self.server.pid << 3 | 2  # what clock_getcpuclockid gives on Linux
        return Cost(time.perf_counter(), time.clock_gettime(clock))

    def send(self, message: Message) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        assert self.server.stdout
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            message: Message = json.loads(self.server.stdout.read(int(header.split()[1])))
            if is_wanted(message):
                return message
        sys.exit("the server has ended")

    def request(self, method: str, params: Message) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        response = self.wait_for(lambda message: message.get("id") == self.last_id)
        if "error" in response:
            sys.exit(f"{method} has failed: {response['error']}")
        return response["result"]

    def diagnostics(self) -> Any:
        published = self.wait_for(lambda it: it.get("params", {}).get("version") == self.version)
        return published["params"]["diagnostics"]

    def position(self, offset: int) -> Message:
        line_start = self.text.rfind("\n", 0, offset) + 1
        return {"line": self.text.count("\n", 0, offset), "character": offset - line_start}

    def edit(self, start: int, end: int, text: str) -> Cost:
        """Returns the time until the diagnostics of the new text have come."""
        span = {"start": self.position(start), "end": self.position(end)}
        self.text = self.text[:start] + text + self.text[end:]
        self.version += 1
        params = {
            "textDocument": self.document | {"version": self.version},
            "contentChanges": [{"range": span, "text": text}],
        }
        began = self.now()
        self.send({"method": "textDocument/didChange", "params": params})
        self.diagnostics()
        return self.now().since(began)

    def ask(self, feature: str, offset: int, **more: Any) -> tuple[Cost, Any]:
        params = {"textDocument": self.document, "position": self.position(offset)} | more
        began = self.now()
        result = self.request(f"textDocument/{feature}", params)
        return self.now().since(began), result

    def settle(self) -> None:
        """Waits until the server has stopped working in the background."""
        while True:
            began = self.now()
            time.sleep(0.5)
            if self.now().since(began).processor == 0:
                return

    def megabytes(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    def close(self) -> None:
        self.request("shutdown", {})
        self.send({"method": "exit"})
        self.server.wait()
