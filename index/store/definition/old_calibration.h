// Reads the calibration of an index that release 0.1 tuned.

#ifndef AKIN_INDEX_STORE_DEFINITION_OLD_CALIBRATION_H_
#define AKIN_INDEX_STORE_DEFINITION_OLD_CALIBRATION_H_

#include <map>
#include <string>

#include "index/tokens/definition.h"

namespace akin {

// That release stored whole weights. This gives how far tuning had moved each from that release's
// own, for the signals that still exist.
Calibration OffsetsFromWeights(const std::map<std::string, double>& weights);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_DEFINITION_OLD_CALIBRATION_H_
