---@meta
-- The types of Tallyho's script API, version 1, for the Lua language server. It is never run.
-- docs/scripts.md is the reference.

---@alias Team "red"|"blue"
---@alias Phase "warm_up"|"play"|"scoreboard"
---@alias Hazard "volume"|"fall"|"slime"|"lava"|"crush"
---@alias Animal "fox"|"chicken"
---@alias Position Vector|Player|Object

---@class Vector
---@field x number
---@field y number
---@field z number up

-- ---- Players ----

---@class Player
---@field exists boolean false once they have left, after which any other use is an error
---@field id integer the slot, which is reused
---@field name string
---@field team Team|"spectator"
---@field class string
---@field bot boolean one of the server's own
---@field alive boolean
---@field health integer
---@field max_health integer
---@field position Vector the centre of the soles
---@field eye Vector
---@field velocity Vector
---@field direction Vector of the view, with length 1
---@field on_ground boolean
---@field score integer
---@field kills integer
---@field deaths integer
---@field weapon string? the one in hand
---@field carrying Object?
---@field animal Animal? that they hold
local Player = {}

---@param amount number
---@param attacker Player?
function Player:hurt(amount, attacker) end

---@param amount number
---@return integer gained
function Player:heal(amount) end

---@param position Position
---@param yaw number? in degrees
---@return boolean moved false if there is no room to stand
function Player:teleport(position, yaw) end

---Knocks them back, as a blast does.
---@param velocity Vector
function Player:push(velocity) end

---Spawns them now. With seconds, sets the wait of one who is not alive.
---@param seconds number?
function Player:respawn(seconds) end

---@param team Team|"spectator"
---@return boolean moved false for a bot
function Player:set_team(team) end

---@param class string
function Player:set_class(class) end

---Where a bot should go. It is a fixed point, and nil frees the bot.
---@param position Position?
function Player:set_goal(position) end

---Removes the chicken that they hold, and scores nothing.
---@return boolean delivered
function Player:deliver_chicken() end

---@param weapon string
function Player:give_weapon(weapon) end

---@param weapon string
function Player:take_weapon(weapon) end

---@param weapon string
---@return boolean
function Player:has_weapon(weapon) end

---@param weapon string
---@param rounds number
---@return integer given
function Player:give_ammo(weapon, rounds) end

---@param score number
function Player:add_score(score) end

---@param skill string
---@param amount number
function Player:add_xp(skill, amount) end

---@param skill string
---@return integer level
---@return integer xp
function Player:skill(skill) end

---@param key string
---@return integer|string|nil
function Player:load(key) end

---Keeps a value with the account. Nil removes it.
---@param key string
---@param value integer|string|nil
---@return boolean stored false if the account is full
function Player:store(key, value) end

---@param reason string?
---@param ban_minutes number?
---@return boolean asked false for a bot, or over the rate
function Player:kick(reason, ban_minutes) end

-- ---- Objects, zones and items ----

---@class Object
---@field exists boolean false once it is removed, after which any other use is an error
---@field id integer
---@field position Vector the centre of its bottom
---@field team Team?
---@field carrier Player?
local Object = {}

---@param player Player
---@return boolean given false if they are not alive
function Object:give_to(player) end

---Puts it on the floor under its carrier.
function Object:drop() end

---Also takes it from any carrier.
---@param position Position
function Object:move_to(position) end

function Object:remove() end

---The living players who are in it or touch it.
---@return Player[]
function Object:players() end

-- ---- Hooks: a handler may change some fields, or return false to refuse ----

---@class DamageHook
---@field player Player? the attacker
---@field target Player
---@field amount number may be changed
---@field weapon string?
---@field hazard Hazard?

---@class SpawnHook
---@field player Player
---@field position Position may be changed
---@field yaw number may be changed

---@class ChatHook
---@field player Player
---@field text string may be changed
---@field team_only boolean

---@class MessageHook
---@field player Player
---@field kind integer
---@field data string whatever the client chose to send

-- ---- Events ----

---@class PlayerEvent
---@field player Player

---@class PlaceEvent: PlayerEvent
---@field position Vector

---@class AmountEvent: PlayerEvent
---@field amount integer

---@class PhaseEvent
---@field phase Phase
---@field winner Team?

---@class AbilityEvent: PlayerEvent
---@field ability string

---@class JumpedEvent: AbilityEvent, PlaceEvent

---@class LandedEvent: AmountEvent, PlaceEvent

---@class WeaponEvent: PlaceEvent
---@field weapon string

---@class ShotEvent: WeaponEvent
---@field target Player?
---@field fox integer?

---@class DamagedEvent
---@field player Player? the attacker
---@field target Player
---@field amount integer
---@field weapon string?

---@class KilledEvent
---@field player Player? the killer, who may be the target
---@field target Player
---@field position Vector
---@field weapon string?
---@field hazard Hazard?

---@class AidEvent: PlayerEvent
---@field target Player

---@class XpEvent: AmountEvent
---@field skill string

---@class LevelEvent: PlayerEvent
---@field skill string
---@field level integer

---@class ItemEvent: AmountEvent, PlaceEvent
---@field object Object
---@field weapon string? nil for health

---@class TouchedEvent: PlayerEvent
---@field object Object

---@class ZoneEvent: PlayerEvent
---@field zone Object

---@class CarryEvent: PlayerEvent
---@field object Object?
---@field chicken integer?
---@field fox integer?

---@class PutDownEvent: CarryEvent
---@field position Vector?
---@field lost boolean the object has no safe floor under it

---@class DeliveryEvent: PlayerEvent
---@field chicken integer

---@class FoxEvent
---@field fox integer
---@field chicken integer

-- ---- Setting up: these may also be called as the script loads ----

tallyho = {}

---Only as the script loads.
---@param rules { animals: boolean?, items: boolean?, team_score: boolean? }
function tallyho.configure(rules) end

---@param name "start"|"tick"
---@param handler fun()
---@overload fun(name: "damage", handler: fun(hit: DamageHook): boolean?)
---@overload fun(name: "spawn", handler: fun(spawn: SpawnHook): boolean?)
---@overload fun(name: "chat", handler: fun(line: ChatHook): boolean?)
---@overload fun(name: "message", handler: fun(message: MessageHook): boolean?)
---@overload fun(name: "joined"|"left", handler: fun(event: PlayerEvent))
---@overload fun(name: "team_changed"|"class_changed", handler: fun(event: PlayerEvent))
---@overload fun(name: "spawned"|"teleported"|"pack_thrown", handler: fun(event: PlaceEvent))
---@overload fun(name: "phase_changed", handler: fun(event: PhaseEvent))
---@overload fun(name: "ability", handler: fun(event: AbilityEvent))
---@overload fun(name: "jumped", handler: fun(event: JumpedEvent))
---@overload fun(name: "landed", handler: fun(event: LandedEvent))
---@overload fun(name: "shot", handler: fun(event: ShotEvent))
---@overload fun(name: "grenade_thrown"|"grenade_exploded", handler: fun(event: WeaponEvent))
---@overload fun(name: "damaged", handler: fun(event: DamagedEvent))
---@overload fun(name: "killed", handler: fun(event: KilledEvent))
---@overload fun(name: "pack_taken"|"scored", handler: fun(event: AmountEvent))
---@overload fun(name: "pack_credited"|"revived", handler: fun(event: AidEvent))
---@overload fun(name: "xp_gained", handler: fun(event: XpEvent))
---@overload fun(name: "level_up", handler: fun(event: LevelEvent))
---@overload fun(name: "item_taken", handler: fun(event: ItemEvent))
---@overload fun(name: "touched", handler: fun(event: TouchedEvent))
---@overload fun(name: "entered"|"exited", handler: fun(event: ZoneEvent))
---@overload fun(name: "picked_up", handler: fun(event: CarryEvent))
---@overload fun(name: "put_down", handler: fun(event: PutDownEvent))
---@overload fun(name: "chicken_delivered", handler: fun(event: DeliveryEvent))
---@overload fun(name: "chicken_caught"|"chicken_lost", handler: fun(event: FoxEvent))
function tallyho.on(name, handler) end

---Handles the chat line "/word rest".
---@param word string
---@param handler fun(player: Player, rest: string)
function tallyho.command(word, handler) end

---@param seconds number
---@param handler fun()
---@return integer timer
function tallyho.after(seconds, handler) end

---@param seconds number
---@param handler fun()
---@return integer timer
function tallyho.every(seconds, handler) end

---@param timer integer?
function tallyho.cancel(timer) end

---The host's options.NAME, as the type of the default.
---@generic T
---@param name string
---@param default T
---@return T
---@overload fun(name: string): string?
function tallyho.option(name, default) end

---@param key string such as "match.score_limit"
---@return number|boolean|string
function tallyho.setting(key) end

---@return string[]
function tallyho.maps() end

-- ---- The match ----

---@return number seconds since the level began
function tallyho.time() end

---@return Phase
function tallyho.phase() end

---@param team Team?
---@return Player[]
function tallyho.players(team) end

---@param team Team
---@return integer
function tallyho.score(team) end

---@param team Team
---@param score number
function tallyho.add_score(team, score) end

---@param winner Team? by default, the leading team
function tallyho.end_match(winner) end

---@param name string one of tallyho.maps()
---@return boolean asked
function tallyho.change_map(name) end

-- ---- To players ----

---@param text string
---@param player Player? nil for everybody
---@return boolean sent
function tallyho.say(text, player) end

---@param text string
---@param how { team: Team?, to: Player? }?
---@return boolean sent
function tallyho.announce(text, how) end

---@param kind integer from 0 to 65535
---@param data string up to 1024 bytes
---@param player Player? nil for everybody
---@return boolean sent
function tallyho.send(kind, data, player) end

---@class HudItem
---@field text string?
---@field team Team? whose colour it has
---@field progress number? of a bar, from 0 to 1
---@field at Position? makes it a marker
---@field to Player|Team|nil who sees it

---@param name string
---@param item HudItem? nil removes it
function tallyho.hud(name, item) end

-- ---- The level ----

---@return string
function tallyho.level_name() end

---@class LevelEntity
---@field class string
---@field position Vector
---@field yaw number
---@field keys table<string, string>
---@field min Vector? of its brushes
---@field max Vector?

---@param class string?
---@return LevelEntity[]
function tallyho.entities(class) end

---@return { position: Vector, yaw: number, team: Team? }[]
function tallyho.spawn_points() end

---@param team Team
---@return Vector
function tallyho.base(team) end

---@param a Position
---@param b Position
---@return number
function tallyho.distance(a, b) end

---@param position Position
---@return Vector? floor nil over a void, slime, lava or a deadly volume
function tallyho.floor(position) end

---What a shot would hit first.
---@param from Position
---@param to Position
---@param ignored Player?
---@return { position: Vector, player: Player?, normal: Vector? }?
function tallyho.trace(from, to, ignored) end

-- ---- Adding to the world ----

---@param object { position: Position, shape: "crate"|"flag"|"ball"|nil, team: Team? }
---@return Object
function tallyho.add_object(object) end

---@param zone { position: Position, width: number?, height: number? }
---@return Object
---@overload fun(zone: { min: Position, max: Position }): Object
function tallyho.add_zone(zone) end

---@param item { class: string, position: Position, amount: number?, respawn_seconds: number? }
---@return Object
function tallyho.add_item(item) end

---@param kind Animal
---@param position Position
---@return integer? id nil if there is no ground or room for it
function tallyho.add_animal(kind, position) end
