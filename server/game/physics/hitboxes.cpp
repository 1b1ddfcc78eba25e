#include "server/game/physics/hitboxes.hpp"

#include <algorithm>
#include <cassert>

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "server/game/physics/bullet_units.hpp"

namespace tallyho::game {
namespace {

/// How many units a target can move before the tree must be told.
constexpr float room_to_move = 64;

btDbvtVolume volume_of(const Box& box) {
  return btDbvtVolume::FromMM(to_metres(box.min), to_metres(box.max));
}

template <typename Visit>
struct LeafVisitor : btDbvt::ICollide {
  explicit LeafVisitor(Visit action) : visit(action) {}
  using ICollide::Process;
  void Process(const btDbvtNode* leaf) override { visit(leaf->dataAsInt); }

  Visit visit;
};

}  // namespace

struct Hitboxes::Tree {
  btDbvt boxes;
  btNodeStack stack;
};

const Box& Hitboxes::History::ago(int ticks) const {
  return ring[(latest + ring.size() - std::min(ticks, length - 1)) % ring.size()];
}

Hitboxes::Hitboxes(int past_ticks) : past_ticks_(past_ticks), tree_(std::make_unique<Tree>()) {}
Hitboxes& Hitboxes::operator=(Hitboxes&&) noexcept = default;
Hitboxes::~Hitboxes() = default;

void Hitboxes::record(int target, const Box& box) {
  assert(target >= 0);
  if (target >= std::ssize(histories_)) histories_.resize(target + 1);
  History& history = histories_[target];
  history.latest = (history.latest + 1) % static_cast<int>(history.ring.size());
  history.ring[history.latest] = box;
  history.length = std::min(history.length + 1, past_ticks_ + 1);
  if (history.length > 1 && history.bounds.encloses(box)) return;

  history.bounds = box.grown(room_to_move);
  for (int i = 1; i < history.length; ++i) history.bounds = history.bounds.merged(history.ago(i));
  btDbvtVolume volume = volume_of(history.bounds);
  if (history.leaf != nullptr) {
    tree_->boxes.update(history.leaf, volume);
  } else {
    history.leaf = tree_->boxes.insert(volume, nullptr);
    history.leaf->dataAsInt = target;
  }
}

// The leaf stays in the tree, so that coming back allocates nothing.
void Hitboxes::forget(int target) {
  if (target < std::ssize(histories_)) histories_[target].length = 0;
}

Box Hitboxes::at(int target, float ticks_ago) const {
  assert(target < std::ssize(histories_) && ticks_ago >= 0);
  const int whole = static_cast<int>(ticks_ago);
  const float part = ticks_ago - static_cast<float>(whole);
  const Box& later = histories_[target].ago(whole);
  const Box& earlier = histories_[target].ago(whole + 1);
  return {lerp(later.min, earlier.min, part), lerp(later.max, earlier.max, part)};
}

Box Hitboxes::as_seen(int target, float ticks_ago, const SeenMovers& movers) const {
  const Box box = at(target, ticks_ago);
  return movers.shifts_any() ? box.moved(movers.shift_of(box)) : box;
}

std::span<const int> Hitboxes::touching(const Box& box) {
  touching_.clear();
  LeafVisitor visitor([&](int target) {
    const History& history = histories_[target];
    if (history.length > 0 && history.ago(0).overlaps(box)) touching_.push_back(target);
  });
  tree_->boxes.collideTVNoStackAlloc(tree_->boxes.m_root, volume_of(box), tree_->stack, visitor);
  std::ranges::sort(touching_);
  return touching_;
}

std::span<const Hitboxes::Hit> Hitboxes::along(Vec3 from, Vec3 to, float ticks_ago,
                                               const SeenMovers& movers) {
  hits_.clear();
  if (from == to) return hits_;
  LeafVisitor visitor([&](int target) {
    if (histories_[target].length == 0) return;
    if (const auto span = ray_span(from, to, as_seen(target, ticks_ago, movers))) {
      hits_.push_back({target, span->enter});
    }
  });
  if (movers.shifts_any()) {
    for (int target = 0; target < std::ssize(histories_); ++target) visitor.visit(target);
  } else {
    btDbvt::rayTest(tree_->boxes.m_root, to_metres(from), to_metres(to), visitor);
  }
  std::ranges::sort(hits_, {}, [](const Hit& hit) { return std::pair(hit.fraction, hit.target); });
  return hits_;
}

}  // namespace tallyho::game
