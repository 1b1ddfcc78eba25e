// The tables of the settings that a config can add rows to: abilities, weapons, classes and skills.
// Their `describe` says what each field means, and its range.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <string>
#include <vector>

#include "shared/sim/movement/player_state.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho {

constexpr std::size_t max_classes = 16;
constexpr std::size_t max_row_name_bytes = 24;
constexpr std::size_t max_skill_levels = 20;

/// Named rows, numbered by the enum that names the built-in ones.
template <typename Id, typename Row>
class Table {
 public:
  /// Counts through the numbers of the rows.
  struct IdIterator {
    std::size_t index = 0;

    Id operator*() const { return static_cast<Id>(index); }
    void operator++() { ++index; }
    friend bool operator==(IdIterator, IdIterator) = default;
  };
  struct Ids {
    IdIterator first;
    IdIterator last;

    IdIterator begin() const { return first; }
    IdIterator end() const { return last; }
  };

  Table() {
    for (const std::string_view name : names_of(Id{})) add(name);
  }

  std::size_t size() const { return size_; }
  Ids ids() const { return {{0}, {size()}}; }
  /// Those that a config has added.
  Ids added_ids() const { return {{count_of<Id>}, {size()}}; }
  bool has(Id id) const { return index_of(id) < size(); }

  Row& operator[](Id id) {
    assert(has(id));
    return rows_[index_of(id)];
  }
  const Row& operator[](Id id) const {
    assert(has(id));
    return rows_[index_of(id)];
  }

  std::string_view name_of(Id id) const {
    return has(id) ? std::string_view((*this)[id].name) : "unknown";
  }

  /// Ignores letter case. The error lists the choices.
  Result<Id> find(std::string_view name) const {
    for (const Id id : ids()) {
      if (equal_ignoring_case(name_of(id), name)) return id;
    }
    std::vector<std::string_view> names;
    names.reserve(size());
    for (const Row& row : rows_) names.emplace_back(row.name);
    return input_failure(not_one_of(name, names));
  }

  /// No row moves while there is room that has been reserved.
  void reserve(std::size_t rows) { rows_.reserve(rows); }
  Id add(std::string_view name) {
    rows_.emplace_back().name = name;
    return static_cast<Id>(size_++);
  }

 private:
  std::vector<Row> rows_;
  std::size_t size_ = 0;  ///< a step asks many times, and the vector would divide each time
};

// ---- Abilities ----

constexpr int unlimited_uses = -1;

enum class Stance : std::uint8_t { any, ground, air };

constexpr auto names_of(Stance) {
  return std::to_array<std::string_view>({"any", "ground", "air"});
}

/// What an ability that a config adds does.
struct AbilityEffect {
  Stance when = Stance::any;
  float push = 0;
  float lift = 0;
  float speed_factor = 1;
  bool while_held = false;
  Skill skill = Skill::first_aid;
  int skill_level = 0;
};

struct AbilitySettings {
  std::string name;
  Button button = Button::action_1;
  int uses = unlimited_uses;
  int duration_ms = 0;
  int cooldown_ms = 0;  ///< the rifle and the grenade go by their weapon's, as they do for `repeat`
  int wait_ms = 0;
  AbilitySet blocks;
  bool refill_on_landing = false;
  bool repeat = false;
  AbilityEffect effect;
};

// ---- Weapons ----

constexpr int unlimited_ammo = -1;
constexpr int max_rounds = 9999;
constexpr int max_pellets = 32;

enum class WeaponKind : std::uint8_t { hitscan, projectile };

constexpr auto names_of(WeaponKind) {
  return std::to_array<std::string_view>({"hitscan", "projectile"});
}

/// How a thrown thing moves.
struct BodySettings {
  float size = 0;
  float bounce = 0;
  float friction = 0;
};

struct ProjectileSettings {
  float speed = 900;
  float lift = 0;
  float gravity_factor = 0;
  int fuse_ms = 10000;
  bool bounces = false;
  BodySettings body{.size = 8, .bounce = 0.35F, .friction = 1.2F};
};

struct WeaponSettings {
  std::string name;
  WeaponKind kind = WeaponKind::hitscan;
  int damage = 15;
  int pellets = 1;
  float spread = 0;
  float range = 16384;
  float falloff_start = 0;
  float falloff_end = 0;
  float falloff_factor = 1;
  int splash_damage = 0;
  float splash_radius = 120;
  float knockback = 0;
  ProjectileSettings projectile;

  int cooldown_ms = 500;
  bool repeat = true;
  int switch_ms = 250;
  int magazine = 0;
  int reload_ms = 1500;
  int spare_ammo = unlimited_ammo;
  int max_spare_ammo = 200;

  int item_ammo = 10;
  std::vector<std::string> weapon_items;
  std::vector<std::string> ammo_items;

  /// What bounces has no other way to act, so its blast may only knock back.
  bool has_blast() const {
    return splash_damage > 0 || (kind == WeaponKind::projectile && projectile.bounces);
  }
};

// ---- Classes ----

struct ClassSettings {
  std::string name;
  AbilitySet abilities{Ability::walk, Ability::vault, Ability::wall_jump,
                       Ability::jump, Ability::fly,   Ability::rifle};
  std::vector<Weapon> weapons;
  float speed_factor = 1;
  int max_health = 0;
};

// ---- Skills ----

/// What a skill's levels can scale.
enum class Stat : std::uint8_t { speed, health, damage, cooldown, reload, spread };

constexpr auto names_of(Stat) {
  return std::to_array<std::string_view>(
      {"speed", "health", "damage", "cooldown", "reload", "spread"});
}

struct SkillSettings {
  std::string name;
  std::string title;
  std::vector<int> level_xp{20, 50, 90, 140};
  int kill_xp = 0;
  std::array<std::vector<float>, count_of<Stat>> factors;  ///< each from level 1 on

  const std::string& shown_name() const { return title.empty() ? name : title; }
  int level_at(int xp) const {
    return static_cast<int>(
        std::ranges::count_if(level_xp, [xp](int needed) { return xp >= needed; }));
  }
};

using AbilityTable = Table<Ability, AbilitySettings>;
using WeaponTable = Table<Weapon, WeaponSettings>;
using ClassTable = Table<PlayerClass, ClassSettings>;
using SkillTable = Table<Skill, SkillSettings>;

AbilityTable default_abilities();
WeaponTable default_weapons();
ClassTable default_classes();
SkillTable default_skills();

struct SimSettings;

void describe_body(SettingTable& table, const std::string& prefix, BodySettings& body);

/// Simulation 1 has only the built-in abilities, and the abilities of the built-in classes.
void describe_tables(SettingTable& table, SimSettings& settings);

/// For what no one setting shows to be wrong. The error names the key.
[[nodiscard]] Result<> check_tables(const SimSettings& settings);

/// The key of a row or a setting that simulation 1 could not predict or show; empty if none.
std::string first_key_beyond_simulation_1(const SimSettings& settings);

}  // namespace tallyho
