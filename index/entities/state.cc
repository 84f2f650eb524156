#include "index/entities/state.h"

#include <algorithm>

#include "base/status.h"
#include "index/entities/codec.h"

namespace akin {
namespace {

// Big-endian, so that the newest entries are stored side by side.
std::string NumberKey(uint64_t number) {
  std::string key(sizeof number, 0);
  for (size_t i = key.size(); i-- > 0; number >>= 8) key[i] = static_cast<char>(number);
  return key;
}

std::string EncodeNumber(uint64_t number) {
  std::string bytes;
  if (number != 0) PutNumber(bytes, number);
  return bytes;
}

std::string EncodeTexts(std::span<const std::string> texts) {
  std::string bytes;
  for (const std::string& text : texts) PutText(bytes, text);
  return bytes;
}

std::vector<std::string> DecodeTexts(std::string_view bytes) {
  std::vector<std::string> texts;
  for (Decoder in(bytes); !in.at_end();) texts.emplace_back(in.Text());
  return texts;
}

float DecodeProbability(Decoder& in) { return std::clamp(in.Real(), 0.0F, 1.0F); }

}  // namespace

absl::Status ResolutionState::AddEntry(std::string_view key, std::string_view value) {
  const size_t table = key.empty() ? std::string_view::npos : kLetters.find(key.front());
  if (table == std::string_view::npos || value.empty())
    return absl::DataLossError("an entry of the entities or the decisions is of no known sort.");
  tables_[table].Set(key.substr(1), value);
  return absl::OkStatus();
}

absl::Status ResolutionState::ForEachEntry(Visit visit) const {
  std::string stored_key;
  for (size_t table = 0; table < tables_.size(); ++table) {
    std::vector<std::pair<std::string, std::string_view>> entries;
    entries.reserve(tables_[table].size());
    tables_[table].ForEach(
        [&](std::string_view key, std::string_view value) { entries.emplace_back(key, value); });
    std::ranges::sort(entries, {}, &decltype(entries)::value_type::first);
    for (const auto& [key, value] : entries) {
      AKIN_RETURN_IF_ERROR(visit(stored_key.assign(1, kLetters[table]).append(key), value));
    }
  }
  return absl::OkStatus();
}

ResolutionState ResolutionState::Draft() const {
  ResolutionState draft = *this;
  draft.touched_.emplace();
  return draft;
}

void ResolutionState::ForEachChange(
    const ResolutionState& original,
    absl::FunctionRef<void(std::string key, std::string_view value)> visit) {
  std::vector<std::string> keys = std::exchange(touched_, {}).value_or(std::vector<std::string>());
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  for (std::string& stored_key : keys) {
    const size_t table = kLetters.find(stored_key.front());
    const std::string_view key = std::string_view(stored_key).substr(1);
    const std::string_view value = tables_[table].Find(key);
    if (value != original.tables_[table].Find(key)) visit(std::move(stored_key), value);
  }
}

void ResolutionState::Set(Table table, std::string_view key, std::string_view value) {
  const auto i = static_cast<size_t>(table);
  if (tables_[i].Find(key) == value) return;
  if (touched_) touched_->emplace_back(1, kLetters[i]).append(key);
  tables_[i].Set(key, value);
}

uint64_t ResolutionState::Counter(std::string_view name) const {
  return Decoder((*this)[Table::kMeta].Find(name)).Number();
}

void ResolutionState::SetCounter(std::string_view name, uint64_t value) {
  Set(Table::kMeta, name, EncodeNumber(value));
}

std::vector<std::string> ResolutionState::Texts(std::string_view name) const {
  return DecodeTexts((*this)[Table::kMeta].Find(name));
}

void ResolutionState::SetTexts(std::string_view name, std::span<const std::string> texts) {
  Set(Table::kMeta, name, EncodeTexts(texts));
}

EntityId ResolutionState::EntityOf(std::string_view key) const {
  return Decoder((*this)[Table::kRows].Find(key)).Number();
}

void ResolutionState::SetEntityOf(std::string_view key, EntityId entity) {
  Decoder old((*this)[Table::kRows].Find(key));
  old.Number();
  Set(Table::kRows, key, entity == 0 ? "" : EncodeNumber(entity).append(old.rest()));
}

StoredRow ResolutionState::DecodeRow(std::string_view value) {
  Decoder in(value);
  StoredRow row{.entity = in.Number()};
  while (!in.at_end()) {
    StoredLink& link = row.links.emplace_back();
    link.other_key = in.Text();
    link.probability = DecodeProbability(in);
    link.prior = in.Real();
    const uint64_t flags = in.Number();
    link.is_apart = (flags & 1) != 0;
    link.allowed = (flags & 2) == 0;
    link.conflict = static_cast<uint8_t>((flags >> 2) - 1);
  }
  return row;
}

void ResolutionState::SetRow(std::string_view key, const StoredRow& row) {
  std::string bytes;
  if (row.entity != 0 || !row.links.empty()) PutNumber(bytes, row.entity);
  for (const StoredLink& link : row.links) {
    PutText(bytes, link.other_key);
    PutReal(bytes, link.probability);
    PutReal(bytes, link.prior);
    const uint64_t conflict = static_cast<uint8_t>(link.conflict + 1);
    PutNumber(bytes, conflict << 2 | (link.allowed ? 0 : 2) | (link.is_apart ? 1 : 0));
  }
  Set(Table::kRows, key, bytes);
}

bool ResolutionState::Stands(EntityId entity) const {
  return !(*this)[Table::kEntities].Find(NumberKey(entity)).empty();
}

std::vector<std::string> ResolutionState::KeysOf(EntityId entity) const {
  return DecodeTexts((*this)[Table::kEntities].Find(NumberKey(entity)));
}

void ResolutionState::SetKeysOf(EntityId entity, std::span<const std::string> keys) {
  Set(Table::kEntities, NumberKey(entity), EncodeTexts(keys));
}

std::vector<EntityId> ResolutionState::Entities() const {
  std::vector<EntityId> entities;
  (*this)[Table::kEntities].ForEach([&](std::string_view key, std::string_view /*value*/) {
    EntityId& entity = entities.emplace_back();
    for (const char byte : key) entity = entity << 8 | static_cast<unsigned char>(byte);
  });
  std::ranges::sort(entities);
  return entities;
}

EntityId ResolutionState::MergedInto(EntityId entity) const {
  return Decoder((*this)[Table::kSuccessors].Find(NumberKey(entity))).Number();
}

void ResolutionState::SetMergedInto(EntityId entity, EntityId successor) {
  Set(Table::kSuccessors, NumberKey(entity), EncodeNumber(successor));
}

std::vector<EntityEvent> ResolutionState::LogPart(uint64_t number) const {
  Decoder in((*this)[Table::kLog].Find(NumberKey(number)));
  const uint64_t version = in.Number();
  std::vector<EntityEvent> events;
  while (!in.at_end()) {
    EntityEvent& event = events.emplace_back(EntityEvent{.version = version});
    event.type = static_cast<EntityEvent::Type>(
        std::clamp<uint64_t>(in.Number(), static_cast<uint64_t>(EntityEvent::Type::kMade),
                             static_cast<uint64_t>(EntityEvent::Type::kEnded)));
    event.key = in.Text();
    event.entity = in.Number();
    event.former = in.Number();
  }
  return events;
}

void ResolutionState::AppendToLog(std::span<const EntityEvent> events) {
  if (events.empty()) return;
  std::string bytes;
  PutNumber(bytes, events.front().version);
  for (const EntityEvent& event : events) {
    PutNumber(bytes, static_cast<uint64_t>(event.type));
    PutText(bytes, event.key);
    PutNumber(bytes, event.entity);
    PutNumber(bytes, event.former);
  }
  Set(Table::kLog, NumberKey((*this)[Table::kLog].size()), bytes);
}

std::vector<StoredDecision> ResolutionState::DecisionsAt(Table table, std::string_view key) const {
  std::vector<StoredDecision> decisions;
  for (Decoder in((*this)[table].Find(key)); !in.at_end();) {
    auto& [decision, number] = decisions.emplace_back();
    number = in.Number();
    decision.type = in.Number() == 1 ? Decision::Type::kSame : Decision::Type::kDifferent;
    decision.input = DecodeTexts(in.Text());
    if (table == Table::kPairDecisions) decision.key = key;
    decision.other_key = in.Text();
    decision.who = in.Text();
    decision.time = static_cast<int64_t>(in.Number());
  }
  return decisions;
}

void ResolutionState::SetDecisions(Table table, std::string_view key,
                                   std::span<const StoredDecision> decisions) {
  std::string bytes;
  for (const auto& [decision, number] : decisions) {
    PutNumber(bytes, number);
    PutNumber(bytes, decision.type == Decision::Type::kSame ? 1 : 0);
    PutText(bytes, EncodeTexts(decision.input));
    PutText(bytes, decision.other_key);
    PutText(bytes, decision.who);
    PutNumber(bytes, decision.time);
  }
  Set(table, key, bytes);
}

std::optional<StoredQuestion> ResolutionState::QuestionAt(std::string_view input) const {
  Decoder in((*this)[Table::kQuestions].Find(input));
  if (in.at_end()) return std::nullopt;
  StoredQuestion question;
  question.answer.input = DecodeTexts(in.Text());
  question.answer.key = in.Text();
  question.answer.confidence = DecodeProbability(in);
  question.inputs = in.Number();
  return question;
}

void ResolutionState::SetQuestion(std::string_view input, const StoredQuestion& question) {
  std::string bytes;
  PutText(bytes, EncodeTexts(question.answer.input));
  PutText(bytes, question.answer.key);
  PutReal(bytes, question.answer.confidence);
  PutNumber(bytes, question.inputs);
  Set(Table::kQuestions, input, bytes);
}

}  // namespace akin
