"""How a call fails."""

import re
from collections.abc import Callable

import grpc


class Error(Exception):
    """A refusal or a failure, with the gRPC status code that says which kind."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.INVALID_ARGUMENT):
        super().__init__(message)
        self.code = code

    def renumbered(self, number: Callable[[int], int]) -> "Error":
        """A server counts only the rows of its own call. `number` gives the caller's for each."""
        message = re.sub(r"(?<=input row )\d+", lambda n: str(number(int(n[0]))), str(self))
        return Error(message, self.code)
