-- King of the hill. A team that is alone on the hill scores a point each second.

local WIDTH = tallyho.option("hill_width", 256)

tallyho.configure{ items = true, team_score = false }

---@type Object
local hill

-- Where the level's author has marked it, or else halfway between the bases.
local function find_site()
  local marker = tallyho.entities("info_hill")[1]
  local red, blue = tallyho.base("red"), tallyho.base("blue")
  local middle = { x = (red.x + blue.x) / 2, y = (red.y + blue.y) / 2, z = red.z + 64 }
  return tallyho.floor(marker and marker.position or middle) or red
end

tallyho.on("start", function()
  hill = tallyho.add_zone{ position = find_site(), width = WIDTH }
  tallyho.hud("hill", { text = "Hill", at = hill })
end)

-- Nil when the hill is empty or contested.
local function find_holder()
  local team
  for _, player in ipairs(hill:players()) do
    if team and team ~= player.team then
      return nil
    end
    team = player.team
  end
  return team
end

tallyho.every(1, function()
  local team = tallyho.phase() == "play" and find_holder() or nil
  tallyho.hud("hill", { text = team and "Held by " .. team or "Hill", team = team, at = hill })
  if not team then
    return
  end
  tallyho.add_score(team, 1)
  for _, player in ipairs(hill:players()) do
    player:add_score(1)
    player:add_xp("holding", 1)
  end
end)

tallyho.on("spawned", function(event)
  event.player:set_goal(hill)
end)
