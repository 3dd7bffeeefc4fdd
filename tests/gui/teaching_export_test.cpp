#include <gmock/gmock.h>
#include <QDir>
#include <QImageReader>
#include <QProcess>
#include <QProgressBar>
#include "tests/gui_support/pictures.h"
#include "tests/gui_support/window_driver.h"
#include "tests/support/files.h"
#include "views/export/export_job.h"
#include "views/paint/qt_text.h"

namespace warpslot::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct TeachingExport : testing::Test {
  ProgramRun write(const std::string& name, std::vector<std::string> flags) {
    if (std::ranges::count(flags, "--lesson") == 0)
      flags.insert(flags.end(), {"--arch", "turing", "--mix", "fp32=4,int32=2", "--warps", "8", "--ilp", "1"});
    flags.insert(flags.begin(), {"export", "-o", folder / name});
    return runProgram("warpslot", flags);
  }

  static std::string outputOf(const QString& tool, const QStringList& arguments) {
    QProcess process;
    process.start(tool, arguments);
    EXPECT_TRUE(process.waitForFinished(300'000) && process.exitCode() == 0) << tool.toStdString();
    return process.readAllStandardOutput().simplified().toStdString();
  }

  std::string sheetOf(const std::string& name, int sheet) const {
    return outputOf("pdftotext", {"-f", QString::number(sheet), "-l", QString::number(sheet), qs(folder / name), "-"});
  }

  QStringList filesIn(const std::string& name = "") const {
    return QDir(qs(folder / name)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
  }

  ScratchFolder folder;
};

TEST_F(TeachingExport, AGifHoldsTheSameFramesAsThePngsAtTheSpeedAsked) {
  const std::vector<std::string> flags{"--view", "sm",      "--view", "slots",   "--cycles",
                                       "0..3",   "--speed", "10",     "--width", "600"};
  ASSERT_EQ(write("run.gif", flags).status, 0);
  ASSERT_EQ(write("frames/", flags).status, 0);
  const QStringList frames = filesIn("frames");
  ASSERT_EQ(frames.size(), 8);  // two for each cycle
  EXPECT_EQ(frames.back(), "frame-0008.png");

  QImageReader gif(qs(folder / "run.gif"));
  EXPECT_EQ(gif.imageCount(), 8);
  QImage before;
  for (const QString& name : frames) {
    const QImage frame = gif.read();
    EXPECT_LT(differingShare(frame, QImage(qs(folder / "frames/") + name), 32), 0.001) << name.toStdString();
    if (before.isNull()) {
      EXPECT_EQ(gif.nextImageDelay(), 50);
    }
    EXPECT_NE(frame, std::exchange(before, frame));
  }
  EXPECT_GT(pixelsOf(before, lightTheme().of(WorkClass::Int32)), 500);
}

TEST_F(TeachingExport, AWorksheetKeepsItsAnswersForTheSecondSheet) {
  ASSERT_EQ(write("sheet.pdf", {"--format", "worksheet"}).status, 0);
  const std::string task = sheetOf("sheet.pdf", 1);
  EXPECT_THAT(task, HasSubstr("LOP3 holds the INT32 pipe for 2 cycles"));
  EXPECT_THAT(task, Not(testing::AnyOf(HasSubstr("W0 FFMA"), HasSubstr("is the limit"), HasSubstr("iterations in"))));
  EXPECT_THAT(sheetOf("sheet.pdf", 2),
              testing::AllOf(HasSubstr("6 of 24"), HasSubstr("W0 FFMA"), HasSubstr("is the limit")));
}

TEST_F(TeachingExport, AHandoutPutsEachAnswerOverleaf) {
  ASSERT_EQ(write("lesson.pdf", {"--lesson", testFile("data/formats/lesson-1.toml")}).status, 0);
  EXPECT_THAT(sheetOf("lesson.pdf", 1),
              testing::AllOf(HasSubstr("25%"), HasSubstr("B. Just as long"), Not(HasSubstr("Still 32"))));
  EXPECT_THAT(sheetOf("lesson.pdf", 2), testing::AllOf(HasSubstr("Still 32 cycles"), HasSubstr("Issue slots")));
  EXPECT_THAT(sheetOf("lesson.pdf", 3), testing::AllOf(HasSubstr("64 cycles"), HasSubstr("Terms")));
}

TEST_F(TeachingExport, ALessonsStepIsAFigureWithItsMeasurement) {
  ASSERT_EQ(write("step.svg", {"--lesson", "ilp", "--step", "5"}).status, 0);
  EXPECT_THAT(contentsOf(folder / "step.svg"),
              testing::AllOf(HasSubstr("On a real H100"), HasSubstr("Recording of H100")));
}

TEST_F(TeachingExport, WhatCannotBeMadeIsRefusedAndLeavesNothing) {
  const std::vector<std::tuple<std::string, std::vector<std::string>, std::string>> cases{
      {"a.gif", {"--view", "pipes"}, "nothing moves"},
      {"a.gif", {"--view", "sm", "--cycles", "all"}, "up to 3,000"},
      {"a.gif", {"--scale", "16"}, "too large a frame"},
      {"a.gif", {"--speed", "0"}, "--speed must be"},
      {"none/a.gif", {}, "there is no folder"},
      {"f-%04d.png", {}, "give a folder"},
      {"a.png", {"--format", "worksheet"}, "writes a .pdf file"},
      {"a.pdf", {"--format", "worksheet", "--cycles", "0..99"}, "up to 64 cycles"},
      {"a.pdf", {"--format", "handout"}, "give --lesson"},
      {"a.pdf", {"--lesson", "ilp", "--warps", "3"}, "as it is written"},
      {"a.png", {"--lesson", "ilp", "--step", "9"}, "--step must be"},
      {"a.png", {"--view", "sm", "--view", "slots", "--view", "warps"}, "up to 2 views"}};
  for (const auto& [name, flags, message] : cases) {
    const ProgramRun run = write(name, flags);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.errors, HasSubstr(message));
  }
  EXPECT_THAT(filesIn(), testing::IsEmpty());
}

TEST_F(TeachingExport, ACancelledJobLeavesWhatWasThere) {
  const std::string old = folder.write("old", "precious");
  for (const ExportFormat format :
       {ExportFormat::Gif, ExportFormat::Frames, ExportFormat::Html, ExportFormat::Perfetto}) {
    ExportJob job({.format = format,
                   .path = format == ExportFormat::Frames ? folder / "frames" : old,
                   .subject = subjectOf(welcomeScenario()),
                   .views = {&findFigure("slots")}});
    const auto cancelSoon = [](double share) {
      if (share > 0.05) throw ExportCancelled();
    };
    EXPECT_THROW(job.work(cancelSoon), ExportCancelled);
  }
  EXPECT_EQ(filesIn(), QStringList{"old"});
  EXPECT_EQ(contentsOf(old), "precious");
}

TEST_F(TeachingExport, TerminatingTheCommandRemovesItsDraft) {
  QProcess process;
  process.start(WARPSLOT_BIN_DIR "/warpslot",
                {"export", "--mix", "fp32=8", "--view", "sm", "--cycles", "0..250", "-o", qs(folder / "frames/")});
  ASSERT_TRUE(QTest::qWaitFor([&] { return !filesIn().empty(); }, 300'000));
  process.terminate();
  ASSERT_TRUE(process.waitForFinished(300'000));
  EXPECT_THAT(process.readAllStandardError().toStdString(), HasSubstr("cancelled"));
  EXPECT_THAT(filesIn(), testing::IsEmpty());
}

TEST_F(TeachingExport, TheDialogWritesInTheBackgroundAndCanBeCancelled) {
  WindowDriver user;
  const auto finished = [&] {
    return QTest::qWaitFor([&] { return user.window().findChild<QWidget*>("export-progress") == nullptr; }, 300'000);
  };
  user.click("export");
  user.choose("export-format", "PNG frames");
  user.choose("export-below", "Streaming");
  user.type("export-file", qs(folder / "frames"));
  EXPECT_THAT(user.textOf("export-status"), HasSubstr("370 frames"));
  user.click("export-save");
  ASSERT_TRUE(QTest::qWaitFor([&] { return user.find<QProgressBar>("export-progress-bar").value() > 0; }, 300'000));
  user.click("export-cancel");
  ASSERT_TRUE(finished());
  EXPECT_THAT(filesIn(), testing::IsEmpty());

  user.click("export");
  user.type("export-file", qs(folder / "trace.csv"));
  user.click("export-save");
  user.drag("int32", 0);
  ASSERT_TRUE(finished());
  EXPECT_THAT(contentsOf(folder / "trace.csv"), testing::ContainsRegex("RTX 2080 Ti,15[0-9][0-9],[0-9,]*LOP3"));
}

TEST_F(TeachingExport, TheReplayPlaysStepsAndExplainsInChromium) {
  const std::string title = "</script><b id=\"injected\">x</b>";
  ASSERT_EQ(write("replay.html", {"--title", title, "--cycles", "0..59"}).status, 0);
  const std::string user = R"(<script>
    const seen = [], look = () => seen.push($('cycle').textContent);
    const key = key => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    for (let i = 0; i < 6; ++i) $('forward').click();
    key('ArrowLeft');
    seen.push($('heading').textContent, $('sentence').textContent);
    seen.push('row ' + [...document.querySelectorAll('.chosen .cell')].map(cell => cell.textContent || '.').join(''));
    $('terms').firstChild.click();
    seen.push($('definition').textContent);
    $('tabs').lastChild.click();
    const track = document.querySelectorAll('.track')[2];
    track.dispatchEvent(new PointerEvent('pointerdown', { clientX: track.getBoundingClientRect().left + 2.5 * 28 }));
    seen.push($('heading').textContent, 'injected ' + !!$('injected'));
    $('play').click();
    setTimeout(() => { key(' '); look(); }, 2250);
    setTimeout(() => { look(); key('End'); look(); document.body.textContent = seen.join('|'); }, 5000);
    </script>)";
  const std::string page = folder.write("driven.html", contentsOf(folder / "replay.html") + user);
  const std::string seen =
      outputOf("chromium",
               {"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND", "--virtual-time-budget=9000",
                "--user-data-dir=" + qs(folder / "profile"), "--dump-dom", QUrl::fromLocalFile(qs(page)).toString()});
  EXPECT_THAT(seen, HasSubstr("Issue · Cycle 5: nothing issued|No warp can issue"));
  EXPECT_THAT(seen, HasSubstr("|row FIFIF.|cycle: One tick"));
  EXPECT_THAT(seen, HasSubstr("|Warp 4 · Cycle 2: FFMA issued|injected false|Cycle 6|Cycle 6|Cycle 59<"));
}

}  // namespace
}  // namespace warpslot::test
