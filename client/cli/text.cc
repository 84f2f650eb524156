#include "client/cli/text.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "fmt/core.h"

namespace akin::cli {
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

std::string_view VerdictText(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_MATCH) return "match";
  return verdict == v1::VERDICT_REVIEW ? "review" : "none";
}

std::string Count(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace akin::cli
