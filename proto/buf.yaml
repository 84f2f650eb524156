version: v2
lint:
  use: [STANDARD, COMMENTS]
  ignore: [grpc] # Its names are not ours to choose.
breaking:
  use: [FILE]
