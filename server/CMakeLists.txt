add_subdirectory(http/core)
akin_folder(USES server/grpc)
