# akin_python: the wheel, in python/wheel, and that wheel unpacked for the tests, in python/site.
set(out ${PROJECT_BINARY_DIR}/python)
file(GLOB modules CONFIGURE_DEPENDS akin/*.py)
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/akin/v1/*.proto)
set(pip ${AKIN_PYTHON} -m pip --quiet --no-cache-dir --disable-pip-version-check)

# pip writes into the folder that it builds, so it gets a copy.
add_custom_command(
  OUTPUT ${out}/site/akin/__init__.py
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${out}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR} ${out}/client/python
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/proto ${out}/proto
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${out}/client/python/build
  COMMAND ${pip} wheel --no-index --no-deps --no-build-isolation -w ${out}/wheel ${out}/client/python
  # The name has the project's version, so this fails if pyproject.toml has another.
  COMMAND ${AKIN_PYTHON} -m zipfile -e ${out}/wheel/akin-${PROJECT_VERSION}-py3-none-any.whl ${out}/site
  DEPENDS ${modules} ${protos} pyproject.toml setup.py
  VERBATIM)
add_custom_target(akin_python ALL DEPENDS ${out}/site/akin/__init__.py)
