// Converts an index's definition between the API's messages and the engine's types.

#ifndef AKIN_SERVER_CATALOG_DEFINITIONS_H_
#define AKIN_SERVER_CATALOG_DEFINITIONS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "index/store/manifest.h"
#include "index/tokens/definition.h"

namespace akin {

// Of a table, compared or not. It is as many as a sheet of Excel has.
inline constexpr int kMaxColumns = 16'384;

// `name` as `names` spell it, if they have it.
std::string Respelled(const std::string& name, const std::vector<std::string>& names);

// The same for a compared column, which may be made of several.
std::string RespelledColumn(const std::string& name, const std::vector<std::string>& header);

// The size of the longest value that a row with these cells gives for `column`, if that is over
// kMaxValueBytes.
std::optional<size_t> OversizedValue(const ColumnExpression& column,
                                     std::span<const std::string_view> cells);

// The result is valid. INVALID_ARGUMENT names the field at fault.
absl::StatusOr<Definition> FromProto(const v1::Definition& message);

// The rules with their columns as `header` spells them. Validate() checks them, as part of a
// definition.
absl::StatusOr<std::vector<MergeRule>> FromProto(
    const google::protobuf::RepeatedPtrField<v1::MergeRule>& messages,
    const std::vector<std::string>& header);

// These fill an empty message.
void ToProto(const Definition& definition, v1::Definition& message);
void ToProto(const std::string& name, const Manifest& manifest, v1::Index& message);

// Of each fuzzy column. None until the definition has been through an index's build.
google::protobuf::RepeatedField<int> KindsOf(const Definition& definition);

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_DEFINITIONS_H_
