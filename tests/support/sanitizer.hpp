// Lets a long test take a smaller sample in the build that runs several times slower.
#pragma once

namespace tallyho::test {

#ifdef __SANITIZE_ADDRESS__
constexpr bool under_address_sanitizer = true;
#else
constexpr bool under_address_sanitizer = false;
#endif

}  // namespace tallyho::test
