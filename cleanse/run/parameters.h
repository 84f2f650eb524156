// Where options are declared. A command line and a step of a job both fill them in, so an option
// is spelled once: --min-confidence is also the key min_confidence.

#ifndef AKIN_CLEANSE_RUN_PARAMETERS_H_
#define AKIN_CLEANSE_RUN_PARAMETERS_H_

#include <string>
#include <utility>
#include <vector>

#include "cleanse/run/session.h"

namespace akin::cleanse {

// What is bound must live until the values have been filled in.
class Parameters {
 public:
  struct Parameter {
    // "--index", "-o,--output", "INPUT" for a positional argument, or "[INPUT]" for an optional
    // one.
    std::string name;
    // What the help calls its value. A job takes a TABLE, FILE or DIR from its own folder.
    std::string value;
    std::string help;
    bool required = false;
    // The heading that it stands under in the help.
    std::string section = "Options";
  };

  virtual ~Parameters() = default;

  virtual Session& session() const = 0;

  // May be given once.
  virtual void Bind(const Parameter& parameter, std::string& value) = 0;
  virtual void Bind(const Parameter& parameter, int& count) = 0;
  virtual void Bind(const Parameter& parameter, bool& given) = 0;
  // Gathers every value. An option can be repeated, unless it is `single`.
  virtual void Bind(const Parameter& parameter, std::vector<std::string>& values, bool single) = 0;
  void Bind(const Parameter& parameter, std::vector<std::string>& values) {
    Bind(parameter, values, /*single=*/false);
  }
};

// The items of lists such as "a,b", from an option that was given any number of times.
std::vector<std::string> Items(const std::vector<std::string>& lists);

// The two sides of "a=b". A bare "a" is both.
std::pair<std::string, std::string> SplitAlias(const std::string& item);

// Whether the value of a TABLE|NAME is the former.
bool NamesTable(const std::string& value);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_PARAMETERS_H_
