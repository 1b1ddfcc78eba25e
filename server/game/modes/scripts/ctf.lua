-- Capture the flag. Touch the other team's flag to take it, and bring it to your own while that is
-- at its base. A flag that is dropped goes home when its team touches it, or after a while.

local CAPTURE_SCORE = tallyho.option("ctf_capture_score", 10)
local RETURN_SECONDS = tallyho.option("ctf_return_seconds", 30)

-- What a player scores. A team scores only by its captures.
local SCORE = { capture = 5, recovery = 1, carrier_kill = 2 }

local TEAMS = { "red", "blue" }
local OTHER = { red = "blue", blue = "red" }
local TITLE = { red = "Red", blue = "Blue" }

-- One bot in this many guards its base. Any that is this near a flag that needs it goes there.
local GUARD_EVERY = 4
local NEAR = 700

tallyho.configure{ items = true, team_score = false }

---@class Flag
---@field team Team
---@field base Vector
---@field object Object
---@field state "home"|"taken"|"dropped"
---@field carrier Player? as of the last event that was heard
---@field timer integer? that sends it home

---@type table<Team, Flag>
local flags = {}

---@param flag Flag
---@param state "home"|"taken"|"dropped"
local function set_state(flag, state)
  local team, carrier = flag.team, flag.object.carrier
  flag.state, flag.carrier = state, carrier
  tallyho.cancel(flag.timer)
  local where = carrier and "taken by " .. carrier.name or state == "home" and "at base" or state
  tallyho.hud(team .. " state", { text = TITLE[team] .. " flag: " .. where, team = team })
  tallyho.hud(team .. " flag", { text = TITLE[team] .. " flag", team = team, at = flag.object })
  -- While the flag is away, its team still has to find the place to bring the other one to.
  local base = state ~= "home" and { text = "Base", team = team, at = flag.base, to = team } or nil
  tallyho.hud(team .. " base", base)
end

---@param flag Flag
---@param news string?
local function send_home(flag, news)
  flag.object:move_to(flag.base)
  set_state(flag, "home")
  if news then
    tallyho.announce(news, { team = flag.team })
  end
end

---@param player Player
local function capture(player)
  local team = player.team
  send_home(flags[OTHER[team]])
  player:add_score(SCORE.capture)
  player:store("captures", (player:load("captures") or 0) + 1)
  tallyho.add_score(team, CAPTURE_SCORE)
  tallyho.announce(("%s captured the %s flag"):format(player.name, OTHER[team]), { team = team })
end

---@param object Object?
---@return Flag?
local function flag_of(object)
  local flag = object and flags[object.team]
  return flag and flag.object == object and flag or nil
end

tallyho.on("start", function()
  for _, team in ipairs(TEAMS) do
    local base = tallyho.base(team)
    local object = tallyho.add_object{ shape = "flag", team = team, position = base }
    flags[team] = { team = team, base = base, object = object, state = "home" }
    set_state(flags[team], "home")
  end
end)

tallyho.on("touched", function(event)
  local player, flag = event.player, flag_of(event.object)
  if not flag then
    return
  elseif flag.team ~= player.team then
    flag.object:give_to(player)
    set_state(flag, "taken")
    tallyho.announce(("%s has the %s flag"):format(player.name, flag.team), { team = player.team })
    -- One who already stands at their own flag will not touch it anew.
    local own = flags[player.team]
    for _, other in ipairs(own.state == "home" and own.object:players() or {}) do
      if other == player then
        capture(player)
      end
    end
  elseif flag.state == "dropped" then
    player:add_score(SCORE.recovery)
    send_home(flag, ("%s returned the %s flag"):format(player.name, flag.team))
  elseif flags[OTHER[flag.team]].object.carrier == player then
    capture(player)
  end
end)

-- The server drops what a player carries when they go down, leave or change sides.
tallyho.on("put_down", function(event)
  local flag = flag_of(event.object)
  if not flag then
    return
  end
  local news = ("The %s flag is back at its base"):format(flag.team)
  if event.lost then
    return send_home(flag, news)
  end
  set_state(flag, "dropped")
  flag.timer = tallyho.after(RETURN_SECONDS, function()
    send_home(flag, news)
  end)
end)

tallyho.on("killed", function(event)
  local killer, victim = event.player, event.target
  -- The carrier's put_down comes after this.
  local flag = killer and flags[killer.team]
  if flag and flag.carrier == victim then
    killer:add_score(SCORE.carrier_kill)
  end
end)

-- A client is sent its goal, which must not say just where a hidden carrier is.
---@param at Vector
---@return Vector
local function roughly(at)
  return { x = at.x // 256 * 256 + 128, y = at.y // 256 * 256 + 128, z = at.z }
end

---@param player Player
---@param is_guard boolean
---@return Vector|Object|nil
local function goal_of(player, is_guard)
  local own, theirs = flags[player.team], flags[OTHER[player.team]]
  local is_own_near = own.state ~= "home" and tallyho.distance(player, own.object) < NEAR
  if theirs.object.carrier == player then
    return own.state == "dropped" and is_own_near and own.object or own.base
  elseif own.state ~= "home" and (is_guard or is_own_near or theirs.state == "taken") then
    return (player.bot or not own.object.carrier) and own.object or roughly(own.object.position)
  elseif is_guard then
    -- With no goal, a bot fights whoever it finds.
    return tallyho.distance(player, own.base) > NEAR and own.base or nil
  end
  return theirs.object
end

tallyho.every(0.5, function()
  for _, team in ipairs(TEAMS) do
    for place, player in ipairs(tallyho.players(team)) do
      player:set_goal(goal_of(player, place % GUARD_EVERY == 0))
    end
  end
end)
