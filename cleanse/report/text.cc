#include "cleanse/report/text.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "fmt/format.h"

namespace akin::cleanse {
namespace {

constexpr int kScoreSteps = 10'000;

// There are so few scores that looking one up beats formatting it.
constexpr auto kScoreTexts = [] {
  std::array<std::array<char, 6>, kScoreSteps + 1> texts{};
  for (int i = 0; i <= kScoreSteps; ++i) {
    const auto digit = [i](int unit) { return static_cast<char>('0' + i / unit % 10); };
    texts[i] = {digit(10'000), '.', digit(1000), digit(100), digit(10), digit(1)};
  }
  return texts;
}();

}  // namespace

std::string_view ScoreText(double score) {
  const auto& text =
      kScoreTexts[std::clamp<int64_t>(std::llround(score * kScoreSteps), 0, kScoreSteps)];
  return {text.data(), text.size()};
}

std::string Number(uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", Number(number / 1000), number % 1000);
}

std::string Count(uint64_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with("ty"))
    return fmt::format("{} {}ies", Number(count), noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}s", Number(count), noun);
}

std::string Duration(double seconds, int decimals) {
  if (seconds < 60) return fmt::format("{:.{}f} s", seconds, decimals);
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace akin::cleanse
