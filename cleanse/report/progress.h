// A line on standard error that says how long work is getting on. Only a terminal gets it.

#ifndef AKIN_CLEANSE_REPORT_PROGRESS_H_
#define AKIN_CLEANSE_REPORT_PROGRESS_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

namespace akin::cleanse {

// "looking up: 41,000 rows, 20,500 a second, 41%, 3 s left". `total` is 0 if it is not known.
std::string ProgressLine(const std::string& activity, uint64_t done, uint64_t total,
                         double seconds);

// Takes the line off the screen. Safe in a signal handler.
void EraseProgress();

// Any thread may report. One thread may call Advance() at a time.
class Progress {
 public:
  struct Snapshot {
    std::string activity;
    uint64_t done = 0;
    // 0 if it is not known.
    uint64_t total = 0;
  };

  // Starts a stage, with no rows done. Quick work never shows.
  void Begin(std::string activity);
  void Advance() { done_.store(done_.load(kRelaxed) + 1, kRelaxed); }
  // An estimate of the rows in this stage or the next.
  void Expect(uint64_t rows) { total_.store(rows, kRelaxed); }
  // For good, so that something else can be printed.
  void Stop();
  // For showing it somewhere else than on a terminal.
  Snapshot Now();

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto kRelaxed = std::memory_order_relaxed;

  void Paint(const std::stop_token& stop);

  std::atomic<uint64_t> done_ = 0;
  std::atomic<uint64_t> total_ = 0;
  std::mutex mutex_;
  std::string activity_;
  Clock::time_point began_;
  bool stopped_ = false;
  std::jthread painter_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_REPORT_PROGRESS_H_
