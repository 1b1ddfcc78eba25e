-- Votes, by chat: /vote map NAME, /vote kick NAME, /yes and /no. A vote passes once more than half
-- of the people on the server are for it. The server's own bots have no say.

local SECONDS = tallyho.option("vote_seconds", 30)
local PAUSE_SECONDS = tallyho.option("vote_pause_seconds", 60)
local BAN_MINUTES = tallyho.option("vote_ban_minutes", 5)

---@class Vote
---@field question string
---@field carry_out fun()
---@field ballots table<Player, boolean>
---@field ends_at number
---@field timer integer

---@type Vote?
local vote

--- When each player may next call a vote.
---@type table<Player, number>
local rested_at = {}

---@return Player[]
local function people()
  local list = {}
  for _, player in ipairs(tallyho.players()) do
    if not player.bot then
      list[#list + 1] = player
    end
  end
  return list
end

---@param leaver Player? who no longer counts
local function count(leaver)
  if not vote then
    return
  end
  local yes, no, all = 0, 0, 0
  for _, player in ipairs(people()) do
    if player ~= leaver then
      all = all + 1
      yes = yes + (vote.ballots[player] == true and 1 or 0)
      no = no + (vote.ballots[player] == false and 1 or 0)
    end
  end
  local passed, left = yes > all / 2, vote.ends_at - tallyho.time()
  if not passed and no < all / 2 and left > 0 then
    local text = ("%s /yes %d, /no %d"):format(vote.question, yes, no)
    return tallyho.hud("vote", { text = text, progress = left / SECONDS })
  end
  local ended = vote
  vote = nil
  tallyho.cancel(ended.timer)
  tallyho.hud("vote", nil)
  tallyho.say(("The vote %s: %d for, %d against."):format(passed and "passed" or "failed", yes, no))
  if passed then
    ended.carry_out()
  end
end

-- Each kind of vote gives its question and what to do if it passes, or else why it cannot be held.
local KINDS = {}

function KINDS.map(name)
  for _, map in ipairs(tallyho.maps()) do
    if map:lower() == name:lower() then
      return "Change the map to " .. map .. "?", function()
        tallyho.change_map(map)
      end
    end
  end
  return "The maps are: " .. table.concat(tallyho.maps(), ", ")
end

function KINDS.kick(name)
  local found, numbers = nil, {}
  for _, player in ipairs(people()) do
    -- A number goes before a name, so that nobody can hide behind another's.
    if name == "#" .. player.id then
      found, numbers = player, { name }
      break
    elseif player.name:lower() == name:lower() then
      found, numbers[#numbers + 1] = player, "#" .. player.id
    end
  end
  if #numbers ~= 1 then
    return found and "Say which: " .. table.concat(numbers, ", ") or "Nobody here has that name."
  end
  return "Kick " .. found.name .. "?", function()
    if found.exists then
      found:kick("voted out", BAN_MINUTES)
    end
  end
end

tallyho.command("vote", function(player, text)
  local word, name = text:match("^(%S*)%s*(.*)")
  local kind = KINDS[word:lower()]
  if not kind then
    return tallyho.say("Type /vote map NAME or /vote kick NAME.", player)
  elseif vote then
    return tallyho.say("Another vote is under way.", player)
  elseif tallyho.time() < (rested_at[player] or 0) then
    return tallyho.say("You have called a vote lately.", player)
  end
  local question, carry_out = kind(name)
  if not carry_out then
    return tallyho.say(question, player)
  end
  rested_at[player] = tallyho.time() + PAUSE_SECONDS
  vote = {
    question = question,
    carry_out = carry_out,
    ballots = { [player] = true },
    ends_at = tallyho.time() + SECONDS,
    timer = tallyho.every(1, count),
  }
  tallyho.say(("%s calls a vote. %s Type /yes or /no."):format(player.name, question))
  count()
end)

for word, is_for in pairs{ yes = true, no = false } do
  tallyho.command(word, function(player)
    if not vote then
      return tallyho.say("There is no vote just now.", player)
    end
    vote.ballots[player] = is_for
    count()
  end)
end

tallyho.on("left", function(event)
  rested_at[event.player] = nil
  count(event.player)
end)
