#include "cleanse/workspace/arguments.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"

namespace akin::workspace {
namespace {

std::string ShellWord(const std::string& word) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("+,-./:=@_").find(c) != std::string::npos;
  };
  // zsh expands a leading "=".
  if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, is_plain)) return word;
  return "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
}

}  // namespace

std::vector<std::string> Arguments::Take(const Parameter& parameter, bool single, bool is_switch) {
  std::vector<std::string> values;
  std::erase_if(unbound_, [&](const Option& option) {
    if (option.flag != parameter.name) return false;
    if (option.value.has_value() == is_switch) {
      status_.Update(Invalid("{}: give {} value.", option.flag, is_switch ? "no" : "a"));
    }
    values.push_back(option.value.value_or(""));
    return true;
  });
  if (single && values.size() > 1) status_.Update(Invalid("{}: give it once.", parameter.name));
  return values;
}

void Arguments::Bind(const Parameter& parameter, std::string& value) {
  for (std::string& text : Take(parameter, /*single=*/true)) value = std::move(text);
}

void Arguments::Bind(const Parameter& parameter, int& count) {
  for (const std::string& text : Take(parameter, /*single=*/true)) {
    if (absl::SimpleAtoi(text, &count) && count >= 0) continue;
    status_.Update(Invalid("{}: give a whole number.", parameter.name));
  }
}

void Arguments::Bind(const Parameter& parameter, bool& given) {
  given = !Take(parameter, /*single=*/true, /*is_switch=*/true).empty();
}

void Arguments::Bind(const Parameter& parameter, std::vector<std::string>& values, bool single) {
  values = Take(parameter, single);
}

absl::Status Arguments::Check() const {
  if (unbound_.empty()) return status_;
  return Invalid("{} is no option of this kind of run. Leave it out.", unbound_.front().flag);
}

std::string AsPath(const std::string& name) {
  return name.starts_with('-') || name.find(':') != std::string::npos ? "./" + name : name;
}

std::string ShellCommand(const std::vector<std::string>& words, const Options& options) {
  std::vector<std::string> all = words;
  for (const auto& [flag, value] : options) {
    all.push_back(flag);
    if (!value) continue;
    if (value->starts_with('-')) {  // On its own, it would pass for a flag.
      all.back() += "=" + *value;
    } else {
      all.push_back(*value);
    }
  }
  std::ranges::transform(all, all.begin(), ShellWord);
  return absl::StrJoin(all, " ");
}

}  // namespace akin::workspace
