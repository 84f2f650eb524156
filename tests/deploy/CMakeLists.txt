# test_chart.py needs Helm, which Debian lacks, so `./dev lint` runs it.
akin_pytest(examples_test test_examples.py)
akin_pytest(manual_test test_manual.py)
akin_pytest(package_test test_package.py)

# The tests build it as another project would. This is for the warnings, and for clang-tidy.
add_library(akin_example OBJECT ${PROJECT_SOURCE_DIR}/examples/cpp/lookup.cc)
target_link_libraries(akin_example PRIVATE akin::client)
