"""Chromium, driven over its debugging pipe."""

import json
import os
import shutil
import subprocess
from itertools import count

import pytest

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
    " --disable-sync --remote-debugging-pipe"
)


def program(*names):
    """Its path. Without it a test is skipped, except in CI."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return found


class Browser:
    def __init__(self, profile):
        root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command = [program("chromium", "chromium-browser"), *FLAGS.split(), *root, f"--user-data-dir={profile}"]
        piped = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        self.process = subprocess.Popen(["sh", "-c", piped, "sh", *command], stdin=-1, stdout=-1)
        self.numbers, self.buffer, self.events, self.session = count(1), b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.buffer:
            chunk = self.process.stdout.read1(1 << 20)
            assert chunk, "the browser has stopped"
            self.buffer += chunk
        message, _, self.buffer = self.buffer.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        number = next(self.numbers)
        self.process.stdin.write(
            json.dumps({"id": number, "method": method, "params": params, **self.session}).encode()
        )
        self.process.stdin.write(b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, anchor="", width=390, media="screen", scheme="light"):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=844, deviceScaleFactor=1, mobile=False)
        self.call(
            "Emulation.setEmulatedMedia", media=media, features=[{"name": "prefers-color-scheme", "value": scheme}]
        )
        self.events.clear()
        # The query makes it a new document, even if only the anchor differs from the last one.
        self.call("Page.navigate", url=f"{path.as_uri()}?{next(self.numbers)}{anchor}")
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        found = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in found, found
        return found["result"].get("value")

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()
