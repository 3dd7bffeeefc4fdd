find_package(Qt6 REQUIRED COMPONENTS Test)

add_executable(gui-tests)
warpslot_folders(gui-tests gui_support views gui)
target_link_libraries(gui-tests PRIVATE warpslot_gui warpslot_test_support Qt6::Test)
target_precompile_headers(gui-tests PRIVATE
  <gmock/gmock.h> <fmt/format.h> <filesystem> <QApplication> <QComboBox> <QLabel> <QMainWindow> <QPainter> <QTest>)
add_dependencies(gui-tests warpslot warpslot-cli)
gtest_discover_tests(gui-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER "-Display*")

# These need an X server, with Mesa's software GL.
add_test(NAME Display COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1920x1080x24"
  $<TARGET_FILE:gui-tests> --gtest_filter=Display*)
# Mesa and D-Bus keep memory to the end, in libraries that are unloaded before LeakSanitizer could name them.
set_tests_properties(Display PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=xcb;ASAN_OPTIONS=detect_leaks=0")

if(WARPSLOT_BENCHMARKS)
  include(bench/window_bench.cmake)
endif()
