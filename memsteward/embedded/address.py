"""Where the web server listens."""

import errno
import http.client
import socket
from dataclasses import dataclass

from memsteward.embedded.messages import StartupError

_REACHED_BY = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # noqa: S104


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def local_host(self) -> str:
        return _REACHED_BY.get(self.host, self.host)

    @property
    def url(self) -> str:
        host = f"[{self.local_host}]" if ":" in self.local_host else self.local_host
        return f"http://{host}:{self.port}"

    def reserve(self) -> socket.socket:
        """Hold the port until the web server is due, so that a clash is found before any other work."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise StartupError(
                    f"Port {self.port} is already in use. Free it, or choose another with --port."
                ) from error
            raise StartupError(f"Can't listen on {self.host}, port {self.port}: {error.strerror}") from error

    def health(self) -> tuple[bool, str]:
        """Whether /healthz is content, and what it said. Asked directly, whatever proxy is configured."""
        connection = http.client.HTTPConnection(self.local_host, self.port, timeout=5)
        try:
            connection.request("GET", "/healthz")
            response = connection.getresponse()
            return response.status == 200, f"{response.status} {response.read(300).decode(errors='replace')}"
        except (OSError, http.client.HTTPException) as error:
            return False, str(error)
        finally:
            connection.close()
