find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tl-expected REQUIRED)
find_package(Iconv REQUIRED)
find_package(Threads REQUIRED)

# Data files are compiled in, so that a lone warpslot-cli binary works on a cluster node.
set(resource_root ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${resource_root}
  ${resource_root}/*.toml ${resource_root}/*.json ${resource_root}/*.cu ${resource_root}/*.sass ${resource_root}/*.html)
list(TRANSFORM embedded PREPEND ${resource_root}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${resource_root} "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/base/embed.cmake
  DEPENDS ${embedded_paths} base/embed.cmake VERBATIM)

add_library(warpslot_core STATIC embedded_files.cpp)
warpslot_folders(warpslot_core .)
target_include_directories(warpslot_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(warpslot_core PUBLIC WARPSLOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpslot_core
  PUBLIC fmt::fmt tl::expected nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus Threads::Threads
  PRIVATE Iconv::Iconv ${CMAKE_DL_LIBS})
target_precompile_headers(warpslot_core PRIVATE
  <algorithm> <filesystem> <functional> <map> <memory> <optional> <ranges> <set> <span> <string> <unordered_map> <vector>
  <fmt/format.h>)

if(NOT MSVC)
  warpslot_sources(hot engine sass trace)
  set(hot_options "$<$<CONFIG:Release>:-O2>")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND hot_options -mpopcnt)
  endif()
  set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS "${hot_options}" SKIP_PRECOMPILE_HEADERS ON)
  set_source_files_properties(embedded_files.cpp PROPERTIES
    COMPILE_OPTIONS -Wno-overlength-strings SKIP_PRECOMPILE_HEADERS ON)
endif()
