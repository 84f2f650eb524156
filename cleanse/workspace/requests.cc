#include "cleanse/workspace/requests.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "absl/strings/numbers.h"
#include "base/defaults.h"
#include "base/status.h"
#include "cleanse/run/search.h"

namespace akin::workspace {
namespace {

constexpr auto kTableFlags =
    std::to_array<std::string_view>({"--encoding", "--no-header", "--separator", "--skip-rows"});
constexpr auto kTaskFlags = std::to_array<std::string_view>(
    {"--detail", "--entities", "--exact", "--force", "--keep-reviews", "--key", "--kind", "--merge",
     "--min-confidence", "--on", "--one-to-one", "--rest"});
// In the order of Task::Action.
constexpr auto kActions = std::to_array<std::string_view>({"lookup", "group", "create", "sync"});

absl::StatusOr<Options> ReadOptionList(const Json& owner,
                                       std::span<const std::string_view> allowed) {
  Options options;
  if (!owner.contains("options")) return options;
  for (const Json& item : owner["options"]) {
    Option option{item.at(0).get<std::string>()};
    if (std::ranges::count(allowed, option.flag) == 0) {
      return Invalid("options: the console does not take {}. Use the akin command.", option.flag);
    }
    if (item.size() > 1) option.value = item[1].get<std::string>();
    options.push_back(std::move(option));
  }
  return options;
}

}  // namespace

absl::StatusOr<UploadedTable> ReadUploadedTable(const Json& table, const FindUpload& find) {
  UploadedTable uploaded{.sheet = table.value("sheet", "")};
  AKIN_ASSIGN_OR_RETURN(uploaded.file, find(table.at("file").get<std::string>()));
  AKIN_ASSIGN_OR_RETURN(uploaded.path, uploaded.file->Table(uploaded.sheet));
  AKIN_ASSIGN_OR_RETURN(uploaded.saved_as, ReadOptionList(table, kTableFlags));
  return uploaded;
}

absl::StatusOr<Task> ReadTask(const Json& body, const FindUpload& find) {
  const auto* const action = std::ranges::find(kActions, body.at("action").get<std::string>());
  if (action == kActions.end()) return Invalid("action: give lookup, group, create or sync.");
  Task task{.action = static_cast<Task::Action>(action - kActions.begin()),
            .index = body.value("index", "")};
  AKIN_ASSIGN_OR_RETURN(task.input, ReadUploadedTable(body.at("input"), find));
  if (body.contains("reference")) {
    AKIN_ASSIGN_OR_RETURN(task.reference, ReadUploadedTable(body["reference"], find));
  }
  AKIN_ASSIGN_OR_RETURN(task.options, ReadOptionList(body, kTaskFlags));
  return task;
}

absl::StatusOr<size_t> ReadCount(const http::Fields& query, std::string_view name, size_t otherwise,
                                 size_t least, size_t most) {
  const std::string text(http::ValueOf(query, name));
  if (text.empty()) return otherwise;
  size_t count = 0;
  if (absl::SimpleAtoi(text, &count) && count >= least && count <= most) return count;
  return Invalid("{}: give a whole number from {} to {}.", name, least, most);
}

absl::StatusOr<int> ReadAccept(const http::Fields& query) {
  AKIN_ASSIGN_OR_RETURN(
      const size_t percent,
      ReadCount(query, "accept", std::lround(kDefaultAccept * 100), kLeastAcceptPercent, 100));
  return static_cast<int>(percent);
}

absl::StatusOr<Result::Filter> ReadFilter(const http::Fields& query, const Result& result) {
  Result::Filter filter{.text = std::string(http::ValueOf(query, "text")),
                        .descending = http::ValueOf(query, "descending") == "true"};
  AKIN_ASSIGN_OR_RETURN(filter.accept_percent, ReadAccept(query));
  if (!http::ValueOf(query, "sort").empty()) {
    AKIN_ASSIGN_OR_RETURN(filter.sort_column,
                          ReadCount(query, "sort", 0, 0, result.header().size() - 1));
  }
  const std::string_view wanted = http::ValueOf(query, "verdict");
  for (const v1::Verdict verdict : {v1::VERDICT_MATCH, v1::VERDICT_REVIEW, v1::VERDICT_NONE}) {
    if (cleanse::VerdictText(verdict) == wanted) filter.verdict = verdict;
  }
  if (!wanted.empty() && !filter.verdict) return Invalid("verdict: give match, review or none.");
  return filter;
}

}  // namespace akin::workspace
