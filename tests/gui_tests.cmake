find_package(Qt6 REQUIRED COMPONENTS Test)

add_executable(gui-tests)
warpslot_folders(gui-tests gui_support views gui)
target_link_libraries(gui-tests PRIVATE warpslot_gui warpslot_test_support Qt6::Test)
target_precompile_headers(gui-tests PRIVATE
  <gmock/gmock.h> <fmt/format.h> <filesystem> <QApplication> <QComboBox> <QLabel> <QMainWindow> <QPainter> <QTest>)
add_dependencies(gui-tests warpslot warpslot-cli)
gtest_discover_tests(gui-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
