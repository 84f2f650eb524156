akin_folder(USES server/grpc)
