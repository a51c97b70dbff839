import pytest
from harness import Server


@pytest.fixture
def start_server():
    started = []

    def start(*flags, **more):
        port = [] if "--port" in flags else ["--port", 0]
        started.append(Server([*port, *flags], **more))
        return started[-1]

    yield start
    for server in started:
        if server.process.returncode is None:
            server.stop()


@pytest.fixture
def server(start_server):
    return start_server()
