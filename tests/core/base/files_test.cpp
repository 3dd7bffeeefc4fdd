#include "core/base/files.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/files.h"
#include "tests/support/workloads.h"

namespace warpslot::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::HasSubstr;

std::ptrdiff_t filesIn(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

/// For a death test: prints why the write is refused, as someone whom permissions bind, and exits.
[[noreturn]] void writeAsOrdinaryUser(const std::string& path) {
  constexpr uid_t nobody = 65534;
  if (geteuid() == 0 && setuid(nobody) != 0) _exit(1);
  fmt::print(stderr, "{}", refusalOf([&] { writeAtomically(path, "new"); }));
  _exit(0);
}

/// Likewise, on a disk that takes ten more bytes.
[[noreturn]] void writeToNearlyFullDisk(const std::string& path) {
  std::signal(SIGXFSZ, SIG_IGN);
  const rlimit small{10, RLIM_INFINITY};
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string refusal = refusalOf([&] { writeAtomically(path, std::string(1000, 'x')); });
  _exit(refusal.starts_with("cannot write " + path) ? 0 : 1);
}

TEST(Files, ByteOrderMarksAreUnderstood) {
  EXPECT_EQ(decodeText("\xef\xbb\xbfR0", "f"), "R0");
  EXPECT_EQ(decodeText("\xff\xfeR\0\xe9\0\xac\x20"s, "f"), "Ré€");
  EXPECT_EQ(decodeText("\xff\xfe\x3d\xd8\x00\xde/\0/\0"s, "f"), "\U0001f600//");
  EXPECT_THAT(refusalOf([] { decodeText("\xff\xfe\x3d\xd8R\0"s, "f"); }), HasSubstr("damaged"));
  EXPECT_EQ(decodeText("\xfe\xff\0R"s, "f"), "R");
  EXPECT_THAT(refusalOf([] { decodeText("\xff\xfeR\0x"s, "f"); }), HasSubstr("cut short"));
}

TEST(Files, WhatCannotBeReadIsNamedWithTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(refusalOf([&] { readBytes(folder / "absent", 9); }), HasSubstr("absent: No such file"));
  EXPECT_THAT(refusalOf([&] { readBytes(folder.path(), 9); }), HasSubstr("Is a directory"));
}

TEST(Files, TheSizeLimitHoldsForFilesAndForEndlessStreams) {
  const ScratchFolder folder;
  const std::string path = folder.write("big", std::string(kMegabyte + 1, 'x'));
  EXPECT_THAT(refusalOf([&] { readBytes(path, kMegabyte); }), HasSubstr("the limit is 1 MB"));
  EXPECT_EQ(readBytes(path, kMegabyte + 1).size(), kMegabyte + 1);
  EXPECT_THAT(refusalOf([] { readBytes("/dev/zero", kMegabyte); }), HasSubstr("too large"));
}

TEST(Files, ReplacingAFileKeepsItsPermissionsAndLinksToIt) {
  const ScratchFolder folder;
  const std::string path = folder.write("real", "old");
  constexpr auto ownOnly = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, ownOnly);
  fs::create_symlink(path, folder / "link");
  writeAtomically(folder / "link", "new");
  EXPECT_EQ(contentsOf(path), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(path).permissions(), ownOnly);
  EXPECT_EQ(filesIn(folder), 2);
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
  const ScratchFolder folder;
  fs::create_directory(folder / "folder");
  EXPECT_THAT(refusalOf([&] { writeAtomically(folder / "folder", "x"); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusalOf([&] { writeAtomically(folder / "absent/f", "x"); }), HasSubstr("No such file"));
  EXPECT_EQ(filesIn(folder), 1);
}

TEST(FilesDeathTest, AFullDiskKeepsTheOldFile) {
  const ScratchFolder folder;
  const std::string path = folder.write("f", "old");
  EXPECT_EXIT(writeToNearlyFullDisk(path), testing::ExitedWithCode(0), "");
  EXPECT_EQ(contentsOf(path), "old");
  EXPECT_EQ(filesIn(folder), 1);
}

TEST(FilesDeathTest, AReadOnlyFileOrFolderKeepsTheOldFile) {
  const ScratchFolder folder;
  const std::string path = folder.write("f", "old");
  constexpr auto writing = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  for (const fs::path& readOnly : {fs::path(path), folder.path()}) {
    fs::permissions(path, fs::perms::all);
    fs::permissions(folder.path(), fs::perms::all);
    fs::permissions(readOnly, writing, fs::perm_options::remove);
    EXPECT_EXIT(writeAsOrdinaryUser(path), testing::ExitedWithCode(0), "cannot write .*Permission denied");
    EXPECT_EQ(contentsOf(path), "old");
  }
  fs::permissions(folder.path(), fs::perms::owner_all);
}

}  // namespace
}  // namespace warpslot::test
