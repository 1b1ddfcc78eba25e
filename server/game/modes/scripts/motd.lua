-- Tells each player the message of the day as they join, and again when they type /motd.
-- The host sets options.motd. In it, {name} stands for the player's name.

local MESSAGE = tallyho.option("motd", "Welcome, {name}!")

---@param player Player
local function tell(player)
  for line in MESSAGE:gmatch("[^\n]+") do
    tallyho.say((line:gsub("{name}", { ["{name}"] = player.name })), player)
  end
end

tallyho.on("joined", function(event)
  if not event.player.bot then
    tell(event.player)
  end
end)

tallyho.command("motd", tell)
