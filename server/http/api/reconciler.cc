#include "server/http/api/reconciler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/names.h"
#include "server/http/core/text.h"
#include "server/service/handlers.h"

namespace akin::http {
namespace {

constexpr uint32_t kDefaultCandidates = 3;
constexpr uint32_t kMaxCandidates = 100;
constexpr size_t kSuggestionsAtOnce = 10;
constexpr size_t kMaxDescribedCells = 6;
constexpr size_t kMaxProperties = 200;

void AppendPiece(std::string& text, std::string_view separator, std::string_view piece) {
  if (!text.empty() && !piece.empty()) text += separator;
  text += piece;
}

// A property's value may be one of another service's entities.
const std::string& TextOf(const JsonValue& value) {
  if (!value.is_object()) return value.text;
  return value["name"].has_text() ? value["name"].text : value["id"].text;
}

}  // namespace

Json TypesOf(const std::string& index) {
  return Json::array({Json::object({{"id", index}, {"name", index}})});
}

Reconciler::Reconciler(Call& call, NamedIndex index)
    : call_(call),
      index_(std::move(index)),
      compared_(ComparedColumns(index_.definition())),
      key_(KeyPosition(index_.definition())),
      is_compared_(index_.names.header.size()) {
  for (size_t i = 0; i < compared_.size(); ++i) {
    if (title_ == nullptr && !index_.definition().columns[i].exact) title_ = &compared_[i];
    for (const std::vector<size_t>& parts : compared_[i].alternatives) {
      for (const size_t part : parts) is_compared_[part] = true;
    }
  }
  if (title_ == nullptr) title_ = &compared_.front();
}

absl::StatusOr<size_t> Reconciler::Position(const JsonValue& property) const {
  const std::vector<std::string>& header = index_.names.header;
  if (const std::optional<size_t> position = FindName(header, property.text)) return *position;
  return Invalid("properties: \"{}\" is not one of the columns, which are: {}.{}", property.text,
                 absl::StrJoin(header, ", "), Suggestion(header, property.text));
}

absl::StatusOr<Reconciler::Given> Reconciler::ReadGiven(const JsonValue& query) const {
  if (!query["query"].has_text() && query["properties"].items.empty()) {
    return Invalid("give an object with a query, or with properties.");
  }
  Given given(index_.names.header.size());
  for (const JsonValue& property : query["properties"].items) {
    AKIN_ASSIGN_OR_RETURN(const size_t position, Position(property["pid"]));
    const JsonValue& values = property["v"];
    for (const JsonValue& value :
         values.is_array() ? std::span(values.items) : std::span(&values, 1)) {
      if (!TextOf(value).empty()) given[position].push_back(TextOf(value));
    }
  }
  if (!query["query"].has_text()) return given;
  given[PositionOfText(given)].push_back(query["query"].text);
  return given;
}

size_t Reconciler::PositionOfText(const Given& given) const {
  for (size_t i = 0; i < compared_.size(); ++i) {
    if (index_.definition().columns[i].exact) continue;
    for (const size_t part : compared_[i].alternatives.front()) {
      if (given[part].empty()) return part;
    }
  }
  return title_->alternatives.front().front();
}

v1::Row Reconciler::Input(const Given& given) const {
  v1::Row input;
  for (const ColumnExpression& column : compared_) {
    std::vector<std::string> alternatives;
    for (const std::vector<size_t>& parts : column.alternatives) {
      if (parts.size() == 1) {
        alternatives.insert(alternatives.end(), given[parts[0]].begin(), given[parts[0]].end());
        continue;
      }
      std::string joined;
      for (const size_t part : parts) {
        if (!given[part].empty()) AppendPiece(joined, {&kPartSeparator, 1}, given[part].front());
      }
      if (std::ranges::count(alternatives, joined) == 0) alternatives.push_back(joined);
    }
    std::string& value = *input.add_values();
    for (const std::string& one : alternatives)
      AppendPiece(value, {&kAlternativeSeparator, 1}, one);
  }
  return input;
}

bool Reconciler::PassesFilters(const Cells& row, const Given& given) const {
  for (size_t i = 0; i < given.size(); ++i) {
    if (is_compared_[i] || given[i].empty()) continue;
    if (std::ranges::count(given[i], NameKey(row[i]), NameKey) == 0) return false;
  }
  return true;
}

Json Reconciler::Entity(const Cells& row) const {
  std::string name;
  std::vector<size_t> named;
  for (const std::vector<size_t>& parts : title_->alternatives) {
    if (!name.empty()) break;
    for (const size_t part : parts) AppendPiece(name, " ", row[part]);
    named = parts;
  }
  std::string description;
  for (size_t i = 0, count = 0; i < row.size() && count < kMaxDescribedCells; ++i) {
    if (i == key_ || row[i].empty() || std::ranges::count(named, i) > 0) continue;
    AppendPiece(description, " · ", row[i]);
    ++count;
  }
  const std::string key(row[key_]);
  return {{"id", key}, {"name", name.empty() ? key : name}, {"description", description}};
}

absl::StatusOr<Json> Reconciler::Candidates(const JsonValue& query) {
  uint32_t limit = kDefaultCandidates;
  if (!query["limit"].is_null() && (!absl::SimpleAtoi(query["limit"].text, &limit) || limit == 0)) {
    return Invalid("limit: give a whole number from 1.");
  }
  AKIN_ASSIGN_OR_RETURN(const Given given, ReadGiven(query));
  v1::LookupRequest request;
  *request.add_rows() = Input(given);
  // A filter may drop the first few.
  request.mutable_options()->set_max_matches(std::clamp<uint32_t>(limit, 10, kMaxCandidates));
  AKIN_ASSIGN_OR_RETURN(const v1::LookupResponse response, index_.Lookup(call_, request));

  Json candidates = Json::array();
  const auto add = [&](const Cells& row, double confidence, bool sure) -> Json& {
    Json& candidate = candidates.emplace_back(Entity(row));
    candidate["type"] = TypesOf(index_.name);
    candidate["score"] = std::round(confidence * 1e4) / 100;
    candidate["match"] = sure;
    return candidate;
  };
  const v1::Answer& answer = response.answers(0);
  // The text may be a key. A person should look, since it may equal one by chance.
  std::optional<Row> keyed;
  if (answer.verdict() != v1::VERDICT_MATCH)
    keyed = index_.version.index->FindRow(query["query"].text);
  if (keyed && PassesFilters(keyed->Cells(), given)) add(keyed->Cells(), 1, false);
  for (const v1::Match& match : answer.matches()) {
    if (candidates.size() == limit) break;
    const Cells row(match.row().begin(), match.row().end());
    if (!PassesFilters(row, given) || (keyed && row[key_] == query["query"].text)) continue;
    add(row, match.confidence(), match.verdict() == v1::VERDICT_MATCH)["features"] =
        Json::array({Json::object({{"id", "similarity"}, {"value", match.similarity()}}),
                     Json::object({{"id", "confidence"}, {"value", match.confidence()}})});
  }
  return candidates;
}

absl::StatusOr<Json> Reconciler::Reconcile(const JsonValue& batch) {
  if (!batch.is_object()) return Invalid("give an object, with a query under each name.");
  if (batch.items.size() > kMaxReconciliationBatch) {
    return Error(absl::StatusCode::kResourceExhausted, "give at most {} at once.",
                 kMaxReconciliationBatch);
  }
  Json results = Json::object();
  for (const JsonValue& query : batch.items) {
    absl::StatusOr<Json> candidates = Candidates(query);
    AKIN_RETURN_IF_ERROR(At(query.key, candidates.status()));
    results[query.key]["result"] = *std::move(candidates);
  }
  return results;
}

absl::StatusOr<Json> Reconciler::Extend(const JsonValue& query) const {
  const JsonValue& keys = query["ids"];
  const JsonValue& properties = query["properties"];
  if (!keys.is_array() || !properties.is_array())
    return Invalid("give lists of ids and properties.");
  if (keys.items.size() > kMaxReconciliationBatch || properties.items.size() > kMaxProperties) {
    return Error(absl::StatusCode::kResourceExhausted, "give at most {} ids and {} properties.",
                 kMaxReconciliationBatch, kMaxProperties);
  }
  std::vector<size_t> positions;
  Json meta = Json::array();
  for (const JsonValue& property : properties.items) {
    AKIN_ASSIGN_OR_RETURN(positions.emplace_back(), Position(property["id"]));
    meta.push_back({{"id", property["id"].text}, {"name", index_.names.header[positions.back()]}});
  }
  Json rows = Json::object();
  for (const JsonValue& key : keys.items) {
    const std::optional<Row> row = index_.version.index->FindRow(key.text);
    const Cells cells = row ? row->Cells() : Cells(index_.names.header.size());
    Json& values = rows[key.text] = Json::object();
    for (size_t i = 0; i < positions.size(); ++i) {
      Json& list = values[properties.items[i]["id"].text] = Json::array();
      const std::string cell(cells[positions[i]]);
      if (!cell.empty()) list.push_back(Json::object({{"str", cell}}));
    }
  }
  return Json{{"meta", std::move(meta)}, {"rows", std::move(rows)}};
}

absl::StatusOr<Json> Reconciler::SuggestEntities(const std::string& prefix, size_t skipped) {
  v1::SuggestRequest request;
  request.set_index(index_.name);
  request.set_text(prefix);
  request.set_limit(std::min<size_t>(skipped + kSuggestionsAtOnce, kMaxCandidates));
  v1::SuggestResponse response;
  if (!prefix.empty()) AKIN_RETURN_IF_ERROR(Handle(call_, request, response));
  if (!response.matches().empty() && !std::ranges::equal(response.header(), index_.names.header)) {
    return absl::UnavailableError("the index was rebuilt just now. Try again.");
  }
  std::vector<Cells> rows;
  if (const std::optional<Row> keyed = index_.version.index->FindRow(prefix)) {
    rows.push_back(keyed->Cells());
  }
  for (const v1::Suggestion& match : response.matches()) {
    if (match.row(key_) != prefix) rows.emplace_back(match.row().begin(), match.row().end());
  }
  Json entities = Json::array();
  for (size_t i = skipped; i < rows.size() && entities.size() < kSuggestionsAtOnce; ++i) {
    entities.push_back(Entity(rows[i]));
  }
  return entities;
}

Json Reconciler::Properties(std::string_view prefix) const {
  const std::u32string typed = NameKey(prefix);
  Json properties = Json::array();
  for (const std::string& name : index_.names.header) {
    if (NameKey(name).find(typed) == std::u32string::npos) continue;
    properties.push_back({{"id", name}, {"name", name}});
  }
  return properties;
}

absl::StatusOr<std::string> Reconciler::Preview(std::string_view key) const {
  const std::optional<Row> row = index_.version.index->FindRow(key);
  if (!row) return absl::NotFoundError("id: no row has this key. It may have been removed.");
  const Cells cells = row->Cells();
  std::string table;
  for (size_t i = 0; i < cells.size(); ++i) {
    table += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", EscapeHtml(index_.names.header[i]),
                         EscapeHtml(cells[i]));
  }
  return fmt::format(R"(<!doctype html>
<meta charset="utf-8">
<title>{}</title>
<style>
body {{ margin: 8px; font: 13px system-ui, sans-serif; color: #222; background: #fff }}
th {{ padding-right: 1em; text-align: left; vertical-align: top; font-weight: normal; color: #666 }}
</style>
<table>
{}</table>
)",
                     EscapeHtml(Entity(cells)["name"].get<std::string>()), table);
}

}  // namespace akin::http
