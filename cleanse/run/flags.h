// Options that are declared in the API and nowhere else. A field `min_confidence` becomes the flag
// --min-confidence, with the field's comment as its help.

#ifndef AKIN_CLEANSE_RUN_FLAGS_H_
#define AKIN_CLEANSE_RUN_FLAGS_H_

#include <cstdint>
#include <functional>
#include <list>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/run/parameters.h"
#include "google/protobuf/message.h"

namespace akin::cleanse {

// A flag for each field of a message. A map is given as COL=VALUE, and an enum value as its last
// word in lower case.
class Flags {
 public:
  enum class Scope : uint8_t {
    kCommand,  // There is one message: --exhaustive, --accept NUMBER.
    kColumn,   // Each column has a message: --exact COL, --weight COL=NUMBER.
  };

  using Rename = std::function<std::string(const std::string& column)>;
  using Find = std::function<absl::StatusOr<google::protobuf::Message*>(const std::string& column)>;

  Flags(Parameters& parameters, const google::protobuf::Descriptor& type,
        const std::set<std::string>& except = {}, Scope scope = Scope::kCommand);

  // For kCommand: sets the fields that were given. The columns in maps pass through `rename`.
  absl::Status ApplyTo(google::protobuf::Message& message,
                       const Rename& rename = std::identity()) const;

  // For kColumn: sets each field that was given in the message that `find` has for its column.
  absl::Status ApplyToColumns(const Find& find) const;

  // The name of a flag that was given, or nothing.
  std::string AnyGiven() const;

 private:
  struct Flag {
    const google::protobuf::FieldDescriptor* field = nullptr;
    bool on = false;
    std::vector<std::string> values;
  };

  std::list<Flag> flags_;  // The command holds their addresses.
};

// As a flag spells that value of an enum. One that only a newer server knows is "other".
std::string EnumText(const google::protobuf::EnumDescriptor& type, int value);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_FLAGS_H_
