-- Team deathmatch. A team scores by its kills alone, and the level's health, weapons and ammunition
-- are there to be picked up.

local KILL_SCORE = tallyho.setting("combat.kill_score")
local STREAK = 5

tallyho.configure{ items = true, team_score = false }

---@type table<Player, integer>
local streaks = {}

---@type Team?
local leader

local function announce_lead()
  local lead = tallyho.score("red") - tallyho.score("blue")
  local ahead = lead > 0 and "red" or lead < 0 and "blue" or leader
  if ahead ~= leader then
    leader = ahead
    tallyho.announce((ahead == "red" and "Red" or "Blue") .. " takes the lead", { team = ahead })
  end
end

tallyho.on("killed", function(event)
  local killer, victim = event.player, event.target
  streaks[victim] = nil
  local is_enemy = killer and killer.team ~= victim.team and killer.team ~= "spectator"
  if not is_enemy or tallyho.phase() ~= "play" then
    return
  end
  tallyho.add_score(killer.team, KILL_SCORE)
  streaks[killer] = (streaks[killer] or 0) + 1
  if streaks[killer] % STREAK == 0 then
    local line = ("%s has %d kills in a row"):format(killer.name, streaks[killer])
    tallyho.announce(line, { team = killer.team })
  end
  announce_lead()
end)

tallyho.on("left", function(event)
  streaks[event.player] = nil
end)
