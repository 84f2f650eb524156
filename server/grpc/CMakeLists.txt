akin_folder(
  USES server/service
  PUBLIC akin_health_proto akin_stubs
  PRIVATE gRPC::grpc++_reflection)
# Little time is spent here, and gRPC's templates are slow to optimise.
akin_optimise(-O1 ${folder})
