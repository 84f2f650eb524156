"""How a call fails."""

import grpc


class Error(Exception):
    """A refusal or a failure, with the gRPC status code that says which kind."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.INVALID_ARGUMENT):
        super().__init__(message)
        self.code = code
