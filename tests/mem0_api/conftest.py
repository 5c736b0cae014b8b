import pytest


@pytest.fixture(scope="session")
def mem0(tmp_path_factory):
    """The unmodified package. It reads both settings when it is imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEM0_TELEMETRY", "False")
        patch.setenv("MEM0_DIR", str(tmp_path_factory.mktemp("mem0")))
        patch.setenv("no_proxy", "127.0.0.1")
        import mem0.exceptions
        from mem0.memory.telemetry import client_telemetry

        assert client_telemetry.posthog is None
        yield mem0


@pytest.fixture
def connect(mem0, site):
    clients = []

    def client_for(api):
        clients.append(mem0.MemoryClient(api_key=api.key, host=f"{site}/mem0"))
        return clients[-1]

    yield client_for
    for client in clients:
        client.client.close()


@pytest.fixture
def client(connect, owner):
    return connect(owner)
