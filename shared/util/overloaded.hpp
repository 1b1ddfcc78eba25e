// A helper for visiting variants.
#pragma once

namespace tallyho {

/// Several lambdas as one visitor, for std::visit.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace tallyho
