find_program(NPM npm REQUIRED)

# npm works on a copy, so that a build writes nothing among the sources. It leaves out the linters.
set(copy ${CMAKE_CURRENT_BINARY_DIR}/page)
file(MAKE_DIRECTORY ${copy})
set(manifests ${CMAKE_CURRENT_SOURCE_DIR}/package.json ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json)
add_custom_command(
  OUTPUT ${copy}/node_modules/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  DEPENDS ${manifests}
  WORKING_DIRECTORY ${copy})

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
set(settings ${CMAKE_CURRENT_SOURCE_DIR}/tsconfig.json ${CMAKE_CURRENT_SOURCE_DIR}/vite.config.ts)
set(page_files console.css console.js icon.svg index.html licences.txt)
list(TRANSFORM page_files PREPEND ${copy}/dist/)
add_custom_command(
  OUTPUT ${page_files}
  COMMAND ${CMAKE_COMMAND} -E rm -rf src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/src src
  COMMAND ${CMAKE_COMMAND} -E copy ${settings} .
  COMMAND ${NPM} run --silent build -- --logLevel warn
  DEPENDS ${copy}/node_modules/.package-lock.json ${page_sources} ${settings}
  WORKING_DIRECTORY ${copy})

akin_folder(USES server/http/core)
akin_optimise(-O1 ${folder})
akin_embed(${folder} ${page_files})
