// Lookups' inputs, as the subjects of decisions.

#ifndef AKIN_INDEX_ENTITIES_INPUTS_H_
#define AKIN_INDEX_ENTITIES_INPUTS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/entities/state.h"
#include "index/search/index.h"

namespace akin {

// What inputs have in common that differ only in letter case, width or spacing. Keys are stored in
// this form, so it does not follow how the kinds read a value, which changes between releases.
std::string FoldInput(std::span<const std::string_view> cells, const Definition& definition);
std::string FoldInput(std::span<const std::string> cells, const Definition& definition);

// Notes the compared columns that inputs are stored by. If a rebuild has put the same columns in
// another order, the stored inputs follow.
void FollowInputColumns(const Definition& definition, ResolutionState& state);

// What is decided about one input, among the rows that are in the index.
class InputRuling {
 public:
  InputRuling(std::string_view folded, const Index& index, const ResolutionState& state);

  // The key of the row that it means. Empty if that is not decided.
  const std::string& meant() const { return meant_; }
  // Never to mean a row is never to mean its entity.
  bool RulesOut(std::string_view key, EntityId entity) const;

 private:
  std::string meant_;
  std::vector<std::pair<std::string, EntityId>> ruled_out_;
};

// `input` against the row `key` alone, with its explanation. Nothing for a row that is blank.
std::optional<Match> CompareWithRow(const Index& index, Row input, std::string_view key,
                                    LookupOptions options = {});

// See Resolution::Lookup().
absl::StatusOr<std::vector<Answer>> LookUpResolved(const Index& index, const ResolutionState& state,
                                                   const Rows& inputs, LookupOptions options,
                                                   const Work& work);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_INPUTS_H_
