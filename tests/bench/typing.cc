// Types rows of lookup tasks one key at a time, and prints a line of JSON for each way of typing:
// akin_typing FOLDER... Times are of the engine alone, in microseconds of one thread's CPU.

#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "fmt/format.h"
#include "index/suggest/suggest.h"
#include "tools/synthetic/task.h"

namespace akin {
namespace {

constexpr size_t kTypedRows = 500;
constexpr size_t kLookups = 10'000;
// A row is found once it is among so many.
constexpr size_t kTop = 5;

double CpuMicroseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
}

double Time(const auto& call) {
  const double start = CpuMicroseconds();
  call();
  return CpuMicroseconds() - start;
}

std::string Summary(std::vector<double> times) {
  std::ranges::sort(times);
  return fmt::format(R"("mean_us": {:.1f}, "p50_us": {:.1f}, "p99_us": {:.1f})",
                     std::reduce(times.begin(), times.end()) / static_cast<double>(times.size()),
                     times[times.size() / 2], times[times.size() * 99 / 100]);
}

// What the box shows after each key. Hangul takes a key for each jamo.
std::vector<std::string> Keystrokes(const std::string& text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString keys =
      icu::Normalizer2::getNFDInstance(error)->normalize(icu::UnicodeString::fromUTF8(text), error);
  std::vector<std::string> shown;
  for (int32_t end = 0; end < keys.length();) {
    end = keys.moveIndex32(end, 1);
    icu::Normalizer2::getNFCInstance(error)
        ->normalize(keys.tempSubString(0, end), error)
        .toUTF8String(shown.emplace_back());
  }
  return shown;
}

using Words = std::vector<std::string>;

Words WordsOf(std::string text) {
  std::ranges::replace(text, kPartSeparator, ' ');
  return absl::StrSplit(text, ' ', absl::SkipEmpty());
}

Words WordsOfRow(const Definition& definition, Row row) {
  std::string text;
  for (const ColumnExpression& column : ComparedColumns(definition)) {
    text += column.ValueOf(row.Cells()) + ' ';
  }
  return WordsOf(text);
}

std::string AsItIs(const Words& words) { return absl::StrJoin(words, " "); }
std::string WithoutSpaces(const Words& words) { return absl::StrJoin(words, ""); }

// A road and its number, say, and then the town.
std::string LastWordsFirst(const Words& words) {
  Words turned = words;
  if (turned.size() > 2) std::rotate(turned.begin(), turned.end() - 2, turned.end());
  return AsItIs(turned);
}

struct Way {
  std::string_view name;
  // Whether it types the task's dirty input, in place of the reference row.
  bool is_input = false;
  std::string (*text)(const Words&) = nullptr;
};

constexpr auto kWays = std::to_array<Way>({{"row", false, AsItIs},
                                           {"row, last words first", false, LastWordsFirst},
                                           {"row, no spaces", false, WithoutSpaces},
                                           {"dirty input", true, AsItIs}});

void TypeRows(const Task& task, const Way& way) {
  struct Keystroke {
    std::string text;
    size_t input = 0;
    size_t number = 0;
  };
  const Index& index = *task.index;
  std::vector<Keystroke> keystrokes;
  size_t typed = 0;
  const size_t stride = std::max<size_t>(1, task.inputs.size() / kTypedRows);
  for (size_t i = 0; i < task.inputs.size(); i += stride) {
    if (task.right_rows[i].empty()) continue;
    const Words words = way.is_input
                            ? WordsOf(fmt::format("{}", fmt::join(task.inputs[i].Cells(), " ")))
                            : WordsOfRow(index.definition(), index.row(task.right_rows[i][0]));
    size_t number = 0;
    for (std::string& text : Keystrokes(way.text(words))) {
      if (text.size() <= kMaxSuggestBytes) keystrokes.push_back({std::move(text), i, ++number});
    }
    ++typed;
  }
  // On a server, other callers empty the caches between one's keys.
  std::ranges::shuffle(keystrokes, std::mt19937_64(stride));

  std::vector<double> times;
  std::map<size_t, size_t> keys_until_found;
  for (const Keystroke& keystroke : keystrokes) {
    std::vector<SuggestedRow> rows;
    times.push_back(Time([&] { rows = Suggest(index, keystroke.text).value(); }));
    rows.resize(std::min(rows.size(), kTop));
    for (const SuggestedRow& suggested : rows) {
      for (const uint32_t right : task.right_rows[keystroke.input]) {
        if (index.row(right).packed() != suggested.row.packed()) continue;
        size_t& keys = keys_until_found.try_emplace(keystroke.input, SIZE_MAX).first->second;
        keys = std::min(keys, keystroke.number);
      }
    }
  }
  double keys = 0;
  for (const auto& found : keys_until_found) keys += static_cast<double>(found.second);
  const auto found = static_cast<double>(keys_until_found.size());
  fmt::print(R"({{"task": "{}", "typed": "{}", "found": {:.3f}, "keys": {:.1f}, "of": {:.1f}, {}}})"
             "\n",
             task.name, way.name, found / static_cast<double>(typed), keys / std::max(found, 1.0),
             static_cast<double>(keystrokes.size()) / static_cast<double>(typed), Summary(times));
}

absl::Status Run(const std::string& folder) {
  AKIN_ASSIGN_OR_RETURN(const Task task, Task::Load(folder));
  if (!task.is_lookup || task.inputs.empty()) return Invalid("{} has nothing to look up.", folder);
  std::vector<double> times;
  for (size_t i = 0; i < std::min(task.inputs.size(), kLookups); ++i) {
    Rows input;
    input.Add(task.inputs[i]);
    times.push_back(Time([&] { task.index->Lookup(input, {}, {.threads = 1}).value(); }));
  }
  const double first = Time([&] { Suggest(*task.index, "a").value(); });
  fmt::print(R"({{"task": "{}", "typed": "single lookup", {}, "first_suggestion_s": {:.2f}}})"
             "\n",
             task.name, Summary(times), first / 1e6);
  for (const Way& way : kWays) TypeRows(task, way);
  return absl::OkStatus();
}

}  // namespace
}  // namespace akin

int main(int argc, char** argv) {
  absl::Status status = argc > 1 ? absl::OkStatus() : akin::Invalid("give: FOLDER...");
  for (int i = 1; i < argc && status.ok(); ++i) status = akin::Run(argv[i]);
  if (!status.ok()) fmt::print(stderr, "akin_typing: {}\n", std::string(status.message()));
  return status.ok() ? 0 : 1;
}
