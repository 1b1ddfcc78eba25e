-- What the server's sandbox gives a script: see "How it differs from stock Lua" in docs/scripts.md.
std = "lua54"
read_globals = { "tallyho" }
not_globals = {
  "collectgarbage", "coroutine", "debug", "dofile", "io", "load", "loadfile", "os", "package",
  "require", "string.dump", "warn", "xpcall",
}
max_line_length = 100

-- It declares the API, with empty functions.
files["**/tallyho.d.lua"] = { globals = { "tallyho" }, unused = false }
