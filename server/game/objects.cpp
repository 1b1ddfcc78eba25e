#include "server/game/objects.hpp"

#include <algorithm>

namespace tallyho::game {

Object* Objects::add(Object object) {
  if (objects_.size() == max_objects) return nullptr;
  object.id = no_entity;
  while (object.id == no_entity || find(object.id) != nullptr)
    object.id = static_cast<EntityId>(first_object_id + next_number_++ % max_objects);
  object.serial = ++last_serial_;
  const auto place = std::ranges::lower_bound(objects_, object.id, {}, &Object::id);
  return &*objects_.insert(place, std::move(object));
}

void Objects::remove(EntityId id) {
  std::erase_if(objects_, [id](const Object& object) { return object.id == id; });
}

void Objects::clear() { *this = {}; }

Object* Objects::find(EntityId id) {
  const auto found = std::ranges::lower_bound(objects_, id, {}, &Object::id);
  return found != objects_.end() && found->id == id ? &*found : nullptr;
}

}  // namespace tallyho::game
