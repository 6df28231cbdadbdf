-- Fills Mudlet's map from Gloamdeep's Room.Info. Paste it into a new script, and remove the generic mapper.
mudlet = mudlet or {}
mudlet.mapper_script = true

local STEPS = {
  n = {0, -1}, ne = {1, -1}, e = {1, 0}, se = {1, 1},
  s = {0, 1}, sw = {-1, 1}, w = {-1, 0}, nw = {-1, -1},
}

-- Returns Mudlet's id for a cell, which is added to the map if it is new.
local function room(info, number, x, y)
  local key = info.area .. "/" .. number
  local id = getRoomIDbyHash(key)
  if id == -1 then
    id = createRoomID()
    addRoom(id)
    setRoomIDbyHash(id, key)
    setRoomName(id, info.name)
    setRoomArea(id, getAreaTable()[info.area] or addAreaName(info.area))
    setRoomCoordinates(id, x, -y, -info.depth) -- Mudlet's y grows to the north.
  end
  return id
end

local function onRoomInfo()
  local info = gmcp.Room.Info
  local here = room(info, info.num, info.x, info.y)
  for way, step in pairs(STEPS) do
    local number = info.exits[way]
    setExit(here, number and room(info, number, info.x + step[1], info.y + step[2]) or -1, way)
  end
  centerview(here)
end

if gloamdeepMapper then killAnonymousEventHandler(gloamdeepMapper) end
gloamdeepMapper = registerAnonymousEventHandler("gmcp.Room.Info", onRoomInfo)
