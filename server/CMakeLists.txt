add_folders(http/core http/json http/api http/transport)
akin_folder(USES server/grpc server/http/api server/http/transport)
