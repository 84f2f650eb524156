#include "cleanse/report/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <tuple>

#include "cleanse/report/text.h"
#include "fmt/format.h"

namespace akin::cleanse {
namespace {

constexpr std::chrono::milliseconds kInterval{400};
constexpr std::string_view kErase = "\r\033[K";

std::atomic<bool> on_screen = false;

void Print(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

// A line that wrapped could not be erased.
std::string Fitted(const std::string& line) {
  winsize screen{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &screen) == 0 && screen.ws_col > 0;
  return known ? line.substr(0, screen.ws_col - 1) : line;
}

}  // namespace

std::string ProgressLine(const std::string& activity, uint64_t done, uint64_t total,
                         double seconds) {
  if (done == 0 || seconds <= 0) return activity + ": " + Duration(std::floor(seconds), 0);
  const double rate = static_cast<double>(done) / seconds;
  std::string line =
      fmt::format("{}: {}, {} a second", activity, Count(done, "row"), Number(std::llround(rate)));
  if (total < done) return line;
  return fmt::format("{}, {}%, {} left", line, 100 * done / total,
                     Duration(std::ceil((total - done) / rate), 0));
}

void EraseProgress() {
  if (on_screen.exchange(false)) Print(kErase);
}

void Progress::Begin(std::string activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = std::move(activity);
  began_ = Clock::now();
  done_ = 0;
  if (!stopped_ && !painter_.joinable() && isatty(STDERR_FILENO) == 1) {
    painter_ = std::jthread([this](const std::stop_token& stop) { Paint(stop); });
  }
}

void Progress::Stop() {
  std::jthread painter;  // Joined once the lock is free.
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  painter.swap(painter_);
}

Progress::Snapshot Progress::Now() {
  const std::scoped_lock lock(mutex_);
  return {activity_, done_, total_};
}

void Progress::Paint(const std::stop_token& stop) {
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex_);
  while (!sleeper.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
    const std::chrono::duration<double> elapsed = Clock::now() - began_;
    on_screen = true;
    Print(std::string(kErase) + Fitted(ProgressLine(activity_, done_, total_, elapsed.count())));
  }
  EraseProgress();
}

}  // namespace akin::cleanse
