#include "server/game/modes/modes.hpp"

#include "server/game/match_state.hpp"
#include "server/game/modes/farm/farm.hpp"
#include "server/game/modes/farm/layout.hpp"
#include "server/game/modes/lua/script_mode.hpp"
#include "shared/util/error.hpp"

namespace tallyho::game {

// The build embeds these from scripts/.
std::string_view ctf_source();
std::string_view motd_source();
std::string_view tdm_source();
std::string_view vote_source();

std::span<const ShippedScript> shipped_scripts() {
  static constexpr auto scripts = std::to_array<ShippedScript>({{"tdm", true, tdm_source},
                                                                {"ctf", true, ctf_source},
                                                                {"motd", false, motd_source},
                                                                {"vote", false, vote_source}});
  return scripts;
}

void require_loadable(const Script& script, const std::string& file, const Ruleset& ruleset,
                      const MatchSettings& settings) {
  if (const auto error = lua::ScriptMode(script, ruleset, settings, 0).load())
    throw InputError(file, error->line, error->cause);
}

std::vector<std::unique_ptr<Mode>> make_modes(MatchState& match) {
  std::vector<std::unique_ptr<Mode>> modes;
  const auto add = [&](const Script& script) {
    auto mode = std::make_unique<lua::ScriptMode>(script, match.ruleset, match.settings,
                                                  match.random.next());
    mode->join(match);
    modes.push_back(std::move(mode));
  };
  match.ruleset.mode ? add(*match.ruleset.mode) : modes.push_back(make_farm(match));
  for (const Script& plugin : match.ruleset.plugins) add(plugin);
  return modes;
}

std::shared_ptr<const Arena> prepare_arena(level::Level level, const MatchSettings& settings) {
  auto arena = std::make_shared<Arena>(std::move(level), settings.sim);
  lay_out(*arena);
  return arena;
}

}  // namespace tallyho::game
