find_package(benchmark CONFIG REQUIRED)

add_executable(engine_bench engine_bench.cc)
target_link_libraries(engine_bench PRIVATE akin_tools_synthetic benchmark::benchmark_main)

add_executable(akin_invent invent.cc)
target_link_libraries(akin_invent PRIVATE akin_tools_synthetic)

add_executable(akin_load load.cc)
target_link_libraries(akin_load PRIVATE akin_client akin_table nlohmann_json::nlohmann_json)
akin_optimise(-O1 akin_load)

add_executable(akin_typing typing.cc)
target_link_libraries(akin_typing PRIVATE akin_index_suggest akin_tools_synthetic ICU::uc)
akin_optimise(-O1 akin_typing)
