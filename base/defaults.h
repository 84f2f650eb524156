// Defaults that both the engine and its clients must know.

#ifndef AKIN_BASE_DEFAULTS_H_
#define AKIN_BASE_DEFAULTS_H_

namespace akin {

// The least confidence for the verdict "match".
inline constexpr double kDefaultAccept = 0.9;

}  // namespace akin

#endif  // AKIN_BASE_DEFAULTS_H_
