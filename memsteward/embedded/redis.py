"""The embedded Redis. It only wakes workers, so it keeps nothing on disk."""

import socket

from memsteward.embedded import logs
from memsteward.embedded.binaries import programs
from memsteward.embedded.home import Home
from memsteward.embedded.messages import StartupError
from memsteward.embedded.processes import Daemon, stop_together, wait_until


class Redis:
    name = "redis"

    def __init__(self, home: Home) -> None:
        self.home = home
        self.socket = home.socket_path / "run" / "redis.sock"
        self.daemon = Daemon(home, self.name)

    @property
    def url(self) -> str:
        return f"unix://{self.socket}"

    def ensure_running(self, _control_lock: int) -> None:
        if not self.daemon.is_running():
            self.daemon.finish()
            command = [
                *(str(programs() / "redis-server"), "--port", "0"),
                *("--unixsocket", self.socket.name, "--unixsocketperm", "700"),
                *("--save", "", "--appendonly", "no", "--loglevel", "warning"),
                # Both would keep the arguments of commands.
                *("--slowlog-log-slower-than", "-1", "--crash-log-enabled", "no"),
            ]
            self.daemon.start(command, cwd=self.home.run, env={"LC_ALL": "C"}, start_new_session=True)
        wait_until(lambda: self._answers() or not self.daemon.is_running(), 30)
        if not self._answers():
            raise StartupError(f"Redis did not start. {logs.ending(self.home.log(self.name))}")

    def stop(self) -> None:
        stop_together([self.daemon], patience=5)

    def _answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(2)
            try:
                connection.connect(str(self.socket))
                connection.sendall(b"PING\r\n")
                return connection.recv(16).startswith(b"+PONG")
            except OSError:
                return False
