akin_folder(USES server/grpc server/http/api server/http/transport)
