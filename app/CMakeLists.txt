find_package(CLI11 REQUIRED)

add_library(warpslot_options STATIC)
warpslot_folders(warpslot_options options)
target_link_libraries(warpslot_options PUBLIC warpslot_core PRIVATE CLI11::CLI11)

add_executable(warpslot-cli)
warpslot_folders(warpslot-cli cli)
target_link_libraries(warpslot-cli PRIVATE warpslot_options)
target_precompile_headers(warpslot-cli PRIVATE <filesystem> <functional> <map> <fmt/format.h> <nlohmann/json.hpp>)

if(WARPSLOT_GUI)
  add_subdirectory(gui)
endif()
