"""Where the servers are, and how to be let in."""

import ipaddress
import os
import socket
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from akin.errors import Error

File = str | os.PathLike[str]


def variable(setting: str) -> str | None:
    """The environment variable that the command reads for the same setting."""
    return os.environ.get(f"AKIN_{setting.upper()}") or None


def read(setting: str, file: File | None) -> bytes | None:
    path = file or variable(setting)
    try:
        return Path(path).read_bytes() if path else None
    except OSError as error:
        name = "that file" if setting == "token_file" else path  # It may be the token itself.
        raise Error(f"{setting}: cannot read {name}: {error.strerror}.") from None


def _split(address: str) -> tuple[str, str]:
    host, _, port = address.removeprefix("dns:///").rpartition(":")
    if not host or not port.isdecimal():
        raise Error(f'server: give HOST:PORT, not "{address}".')
    return host.strip("[]"), port


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _resolve(host: str, port: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except OSError:
        return []  # A replica that is down may have no name for now.
    return [
        f"[{'::ffff:' if family == socket.AF_INET else ''}{address[0]}]:{port}"
        for family, *_, address in found
    ]


@dataclass(frozen=True)
class Settings:
    """It holds the contents of files, so that it also works on the executors of a cluster."""

    servers: tuple[str, ...]
    tls: bool = False
    ca: bytes | None = field(default=None, repr=False)
    certificate: bytes | None = field(default=None, repr=False)
    key: bytes | None = field(default=None, repr=False)
    server_name: str | None = None
    token: str | None = field(default=None, repr=False)
    trust_network: bool = False
    timeout: float | None = None
    retry_seconds: float = 0

    def __post_init__(self) -> None:
        local = self._is_local()
        if not self.servers:
            raise Error("server: give at least one HOST:PORT.")
        if (self.certificate is None) != (self.key is None):
            raise Error("give both tls_cert and tls_key, or neither.")
        for setting, pem, kind in [
            ("tls_ca", self.ca, "CERTIFICATE"),
            ("tls_cert", self.certificate, "CERTIFICATE"),
            ("tls_key", self.key, "PRIVATE KEY"),
        ]:
            if pem is not None and f"{kind}-----".encode() not in pem:
                raise Error(f"{setting}: the file holds no {kind.lower()} in PEM.")
        if self.token is None:
            return
        if not (self.token and self.token.isascii() and self.token.isprintable()):
            raise Error("token: give one line of printable ASCII.")
        if not (self.tls or self.trust_network or local):
            raise Error(
                "the token would cross the network in plain text. Give tls=True or tls_ca, or "
                "trust_network=True if a mesh encrypts the calls."
            )

    def _is_local(self) -> bool:
        hosts = [_split(server)[0] for server in self.servers]
        return all(map(_is_loopback, hosts))

    def names_several_replicas(self) -> bool:
        """A name with one address in IPv4 and one in IPv6 counts as one server."""
        if len(self.servers) > 1:
            return True
        addresses = set(_resolve(*_split(self.servers[0])))
        ipv4 = sum(address.startswith("[::ffff:") for address in addresses)
        return max(ipv4, len(addresses) - ipv4) > 1

    def open_channel(self, options: dict[str, str | int]) -> grpc.Channel:
        target = f"dns:///{self.servers[0].removeprefix('dns:///')}"
        name = self.server_name
        if len(self.servers) > 1:
            # gRPC takes a list of addresses of one family, but not of names.
            addresses = [a for server in self.servers for a in _resolve(*_split(server))]
            if not addresses:
                raise Error(f"server: none of {', '.join(self.servers)} has an address.")
            target = "ipv6:" + ",".join(dict.fromkeys(addresses))
            name = name or self.servers[0]
        if self._is_local():  # Or $http_proxy would be sent the token.
            options = {**options, "grpc.enable_http_proxy": 0}
        if name:
            options = {**options, "grpc.default_authority": name}
        if not self.tls:
            return grpc.insecure_channel(target, list(options.items()))
        credentials = grpc.ssl_channel_credentials(self.ca, self.key, self.certificate)
        return grpc.secure_channel(target, credentials, list(options.items()))
