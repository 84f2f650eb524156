// The tables that a resolution consists of. How state.cc encodes them is the stored format.

#ifndef AKIN_INDEX_ENTITIES_STATE_H_
#define AKIN_INDEX_ENTITIES_STATE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "index/entities/byte_map.h"
#include "index/entities/types.h"

namespace akin {

// Shorter keys first, so that numbers are in their order.
inline bool KeyPrecedes(std::string_view a, std::string_view b) {
  return std::pair(a.size(), a) < std::pair(b.size(), b);
}

// One end of a scored pair of records. Of the rows of a record, any one may hold it. See Edge.
struct StoredLink {
  std::string other_key;
  float probability = 0;
  float prior = 0;
  uint8_t conflict = 0;
  bool is_apart = false;
  bool allowed = true;
};

struct StoredRow {
  EntityId entity = 0;
  std::vector<StoredLink> links;
};

struct StoredDecision {
  Decision decision;
  // Grows with each decision.
  uint64_t number = 0;
};

struct StoredQuestion {
  KeptAnswer answer;
  // How many inputs of one batch it was the answer to.
  uint64_t inputs = 1;
};

// Cheap to copy. Only a copy that nobody else sees is changed. Stored entries may have come from
// anywhere, so no reader counts on one entry to agree with another.
class ResolutionState {
 public:
  // The first byte of a stored entry's key is the table's letter.
  enum class Table : uint8_t {
    kEntities,        // id -> the keys of its rows
    kInputDecisions,  // folded input -> decisions
    kLog,             // number -> a version, and some of its events
    kMeta,            // name -> value
    kPairDecisions,   // key -> the decisions about it, each with that key first
    kQuestions,       // folded input -> a kept answer
    kRows,            // key -> its entity and links
    kSuccessors,      // id -> the id that it was merged into
  };
  using Visit = absl::FunctionRef<absl::Status(std::string_view key, std::string_view value)>;

  // -- As stored entries.

  absl::Status AddEntry(std::string_view key, std::string_view value);
  // In the order of their keys.
  absl::Status ForEachEntry(Visit visit) const;
  // A copy that notes what is changed in it, for ForEachChange().
  ResolutionState Draft() const;
  // Visits each entry that differs from that of `original`, in order. An erased one is empty.
  void ForEachChange(const ResolutionState& original,
                     absl::FunctionRef<void(std::string key, std::string_view value)> visit);

  const ByteMap& operator[](Table table) const { return tables_[static_cast<size_t>(table)]; }
  void Set(Table table, std::string_view key, std::string_view value);
  // Not in a draft.
  void Replace(Table table, ByteMap entries) {
    tables_[static_cast<size_t>(table)] = std::move(entries);
  }

  // -- As what they mean. Setting what is empty erases.

  uint64_t Counter(std::string_view name) const;
  void SetCounter(std::string_view name, uint64_t value);

  std::vector<std::string> Texts(std::string_view name) const;
  void SetTexts(std::string_view name, std::span<const std::string> texts);

  EntityId EntityOf(std::string_view key) const;
  // Keeps the row's links, unless `entity` is 0.
  void SetEntityOf(std::string_view key, EntityId entity);
  StoredRow RowAt(std::string_view key) const { return DecodeRow((*this)[Table::kRows].Find(key)); }
  void SetRow(std::string_view key, const StoredRow& row);
  static StoredRow DecodeRow(std::string_view value);

  bool Stands(EntityId entity) const;
  std::vector<std::string> KeysOf(EntityId entity) const;
  void SetKeysOf(EntityId entity, std::span<const std::string> keys);
  std::vector<EntityId> Entities() const;

  EntityId MergedInto(EntityId entity) const;
  void SetMergedInto(EntityId entity, EntityId successor);

  // The log is in parts, numbered from 0, each with events of one version.
  std::vector<EntityEvent> LogPart(uint64_t number) const;
  void AppendToLog(std::span<const EntityEvent> events);

  // `table` is one of the two of decisions.
  std::vector<StoredDecision> DecisionsAt(Table table, std::string_view key) const;
  void SetDecisions(Table table, std::string_view key, std::span<const StoredDecision> decisions);

  std::optional<StoredQuestion> QuestionAt(std::string_view input) const;
  void SetQuestion(std::string_view input, const StoredQuestion& question);

 private:
  static constexpr std::string_view kLetters = "eilmpqrs";

  std::array<ByteMap, kLetters.size()> tables_;
  // In a draft: the stored keys that were set.
  std::optional<std::vector<std::string>> touched_;
};

// The names in Table::kMeta.
inline constexpr std::string_view kLastEntityCounter = "last entity";
inline constexpr std::string_view kLastDecisionCounter = "last decision";
inline constexpr std::string_view kDecisionCounter = "decisions";
inline constexpr std::string_view kInputColumnsName = "input columns";
inline constexpr std::string_view kLinkModelName = "link model";

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_STATE_H_
