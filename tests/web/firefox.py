"""A real Firefox, driven over WebDriver BiDi. Playwright can drive only its own build."""

import json
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from websockets.sync.client import connect

from tests.support.chromium import missing
from tests.support.server import until

# Gives the middle of the last enabled element that matches, once nothing covers it.
_AIM = """(selector, pattern) => {
  const found = [...document.querySelectorAll(selector)].findLast(
    (each) => new RegExp(pattern).test(each.textContent) && !each.disabled && each.ariaDisabled !== "true");
  if (!found) return null;
  found.scrollIntoView({block: "nearest"});
  const box = found.getBoundingClientRect();
  const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
  return found.contains(document.elementFromPoint(x, y)) ? {x, y} : null;
}"""


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(1), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        id = next(self._ids)
        self._socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(60))).get("id") != id:
            if answer.get("params", {}).get("level") == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url, size):
        self._send("browsingContext.setViewport", context=self._context, viewport=size)
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def run(self, function, *arguments):
        call = f"JSON.stringify(({function})(...{json.dumps(arguments)}) ?? null)"
        target = {"context": self._context}
        result = self._send("script.evaluate", expression=call, target=target, awaitPromise=False)
        assert result["type"] == "success", result
        return json.loads(result["result"]["value"])

    def text(self, selector):
        return self.run("(selector) => document.querySelector(selector)?.innerText", selector)

    def click(self, selector, pattern=""):
        """With the mouse, as a person would."""
        point = until(lambda: self.run(_AIM, selector, pattern), 60, f"{selector} {pattern}")
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": [{"type": "pointerMove", **point}, *presses]}
        self._send("input.performActions", context=self._context, actions=[mouse])


@contextmanager
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        missing("No Firefox: run `apt-get install firefox-esr`.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        log = Path(profile, "output")
        # Without animation, a control is where it was measured when the click comes.
        Path(profile, "user.js").write_text('user_pref("ui.prefersReducedMotion", 1);')
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
            try:
                address = until(lambda: re.search(r"ws://\S+", log.read_text()), 90, "a running Firefox")
                with connect(f"{address[0]}/session", max_size=None, proxy=None) as socket:
                    yield Tab(socket)
            finally:
                process.terminate()
