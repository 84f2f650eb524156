#include "cli/index/watch.h"

#include <atomic>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "cleanse/report/text.h"
#include "cli/common/command.h"
#include "fmt/format.h"

namespace akin::cli {
namespace {

std::atomic<int> caught = 0;

}  // namespace

OnProgress Showing(Progress& progress) {
  return [&progress, stage = v1::Progress::STAGE_UNSPECIFIED,
          shown = uint64_t{0}](const v1::Progress& report) mutable {
    if (std::exchange(stage, report.stage()) != report.stage()) {
      progress.Begin(
          absl::AsciiStrToLower(absl::StripPrefix(v1::Progress::Stage_Name(stage), "STAGE_")));
    }
    progress.Expect(report.expected_rows());
    for (; shown < report.rows(); ++shown) progress.Advance();
    return caught == 0 ? absl::OkStatus() : absl::CancelledError();
  };
}

void DeferredInterrupt::Begin() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { caught = signal; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    sigaction(signal, nullptr, &displaced_[signal]);
    if (displaced_[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

DeferredInterrupt::~DeferredInterrupt() {
  for (const auto& [signal, action] : displaced_) sigaction(signal, &action, nullptr);
  if (caught != 0) std::raise(caught);
}

std::string DifferenceText(const v1::Difference& difference) {
  return fmt::format("{} inserted, {} updated, {} removed, {} unchanged",
                     Number(difference.inserted()), Number(difference.updated()),
                     Number(difference.removed()), Number(difference.unchanged()));
}

void TellOutcome(Session& session, const std::string& what, const v1::Index& index,
                 const std::string& notes) {
  session.progress.Stop();
  const std::string entities =
      index.definition().entities() ? " in " + Count(index.entity_count(), "entity") : "";
  Tell(fmt::format("{} version {} of the index \"{}\", with {}{}.", what, index.version(),
                   index.name(), Count(index.row_count(), "row"), entities));
  if (!index.problem().empty()) Tell(fmt::format("but {}", index.problem()));
  if (!notes.empty()) session.notes += fmt::format(" {}", notes);
}

}  // namespace akin::cli
