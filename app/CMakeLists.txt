find_package(CLI11 REQUIRED)

warpslot_sources(sources options)
add_library(warpslot_options STATIC ${sources})
target_link_libraries(warpslot_options PUBLIC warpslot_core PRIVATE CLI11::CLI11)

warpslot_sources(sources cli)
add_executable(warpslot-cli ${sources})
target_link_libraries(warpslot-cli PRIVATE warpslot_options)
target_precompile_headers(warpslot-cli PRIVATE <filesystem> <functional> <map> <fmt/format.h> <nlohmann/json.hpp>)

if(WARPSLOT_GUI)
  add_subdirectory(gui)
endif()
