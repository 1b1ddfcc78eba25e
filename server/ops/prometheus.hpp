#pragma once

#include <string>

#include "server/ops/metrics.hpp"

namespace tallyho::ops {

/// The figures, and the process's own, in Prometheus's text format.
std::string metrics_text(const Figures& figures);

}  // namespace tallyho::ops
