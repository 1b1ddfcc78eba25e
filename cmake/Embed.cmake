# The script behind tallyho_embed.
file(READ ${input} text)
string(REGEX MATCH "^(.*)::([^:]+)$" _ ${function})
file(WRITE ${output} "#include <string_view>
namespace ${CMAKE_MATCH_1} {
std::string_view ${CMAKE_MATCH_2}() { return R\"embedded(${text})embedded\"; }
}
")
