akin_folder(USES index/grouping index/tune table PRIVATE yaml-cpp)
