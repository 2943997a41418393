"""The guard that keeps tests on loopback. No attempt here could send anything if it were off."""

import socket
import subprocess
import sys

import pytest

from tests.offline.sitecustomize import BeyondLoopback

NO_LOOK_UP = "socket.getaddrinfo('name.invalid', 80, flags=socket.AI_NUMERICHOST)"


@pytest.mark.parametrize(
    "attempt",
    [
        NO_LOOK_UP,
        "sys.audit('socket.gethostbyname', 'name.invalid')",
        "sys.audit('socket.connect', None, ('192.0.2.1', 80))",
        "sys.audit('socket.sendto', None, ('2001:db8::1', 53, 0, 0))",
        "socket.socket().connect(('not\\0a name', 80))",
    ],
)
def test_this_process_is_guarded(attempt, refusals):
    with pytest.raises(BeyondLoopback):
        eval(attempt, {"socket": socket, "sys": sys})
    assert refusals.pop()


def test_a_subprocess_is_guarded():
    command = [sys.executable, "-c", f"import socket; {NO_LOOK_UP}"]
    assert "BeyondLoopback" in subprocess.run(command, capture_output=True, text=True).stderr
