-- Uses the server as a person would, through the set-up in editors/neovim.
-- The arguments are the checkout and the compiler. The working folder is empty.
vim.g.osier_command = arg[2]
vim.opt.runtimepath:prepend(arg[1] .. "/editors/neovim")
vim.cmd("filetype plugin on | syntax on | runtime ftdetect/osier.lua")

local files = {
  ["geo/osier.toml"] = '[package]\nname = "geo"\n',
  ["geo/src/lib.osr"] = [[
/// A place on the *plane*.
pub record Point { pub x: i64, pub y: i64 }

pub trait Area {
    /// In square metres.
    fn area(&self) -> i64;
}

/// Moves it to the right.
pub fn shifted(point: &Point, by: i64) -> Point {
    let Point { x, y } = point;
    Point { x: x + by, y }
}
]],
  ["my app/osier.toml"] = '[package]\nname = "app"\n\n[dependencies]\ngeo = { path = "../geo" }\n',
  ["my app/src/other.osr"] = "import geo.{shifted as slid, Point};\n"
    .. "pub fn twice(point: &Point) -> Point { slid(slid(point, 1), 1) }\n",
  ["my app/src/main.osr"] = [[
import geo.{self, Area, Point};

record Square { side: i64 }

impl Area for Square {
    fn area(&self) -> i64 { self.side * self.side }
}

fn main() {
    let (x, y) = (1, 2);
    let (label, start) = ("😀é", Point { x, y });
    let end = geo.shifted(start, 5);
    let square = Square { side: (end.x) };
    println(f"{label} {square.area()} {y}");
}
]],
}
for name, text in pairs(files) do
  vim.fn.mkdir(vim.fs.dirname(name), "p")
  vim.fn.writefile(vim.split(text, "\n", { trimempty = true }), name)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

local function holds(whole, part) assert(whole:find(part, 1, true), whole .. "\nlacks " .. part) end

local function await(what, condition) assert(vim.wait(60000, condition, 5), "no " .. what) end

local function edit(name)
  vim.cmd.edit(vim.fn.fnameescape(name))
  await("server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  return vim.api.nvim_get_current_buf()
end

-- Puts the cursor at the start of the first match.
local function go(pattern)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search("\\V" .. pattern, "c") > 0, "there is no " .. pattern)
end

local function ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, response = next(vim.lsp.buf_request_sync(0, method, params, 60000))
  return response.result, response.err or response.error
end

local function here()
  return vim.fn.expand("%:t") .. ":" .. vim.fn.line(".") .. ":" .. vim.fn.expand("<cword>")
end

local function places(locations)
  local items = vim.lsp.util.locations_to_items(locations, "utf-16")
  return vim.tbl_map(function(it) return vim.fs.basename(it.filename) .. ":" .. it.lnum end, items)
end

local function problems(count, buffer)
  await(count .. " diagnostics", function() return #vim.diagnostic.get(buffer or 0) == count end)
  return vim.diagnostic.get(buffer or 0)
end

local function rename(pattern, name)
  go(pattern)
  local changes, fault = ask("textDocument/rename", { newName = name })
  if changes then vim.lsp.util.apply_workspace_edit(changes, "utf-16") end
  return fault and fault.message
end

local function changed_by(action)
  local before = text()
  action()
  await("change", function() return text() ~= before end)
end

local main = edit("my app/src/main.osr")
local tests = {}
local function test(title, body) table.insert(tests, { title, body }) end

test("hover", function()
  go("Point { x, y }")
  local hover = ask("textDocument/hover").contents.value
  holds(hover, "pub record Point { pub x: i64, pub y: i64 }")
  holds(hover, "A place on the *plane*.")
  go("start, 5")
  holds(ask("textDocument/hover").contents.value, "let start: Point")
  go("area()}")
  holds(ask("textDocument/hover").contents.value, "In square metres.")
end)

test("definitions", function()
  go("shifted")
  vim.lsp.buf.definition()
  await("jump", function() return here() == "lib.osr:10:shifted" end)
  vim.cmd.buffer(main)
  go("x) }")
  expect(places(ask("textDocument/definition")), { "lib.osr:2" })
  go("println")
  holds(places(ask("textDocument/definition"))[1], "console.osr")
  go("square =")
  expect(places(ask("textDocument/typeDefinition")), { "main.osr:3" })
  go("Area,")
  expect(places(ask("textDocument/implementation")), { "main.osr:5" })
end)

test("references", function()
  go("shifted")
  local found = places(ask("textDocument/references", { context = { includeDeclaration = true } }))
  table.sort(found)
  local renamed = { "other.osr:1", "other.osr:1", "other.osr:2", "other.osr:2" }
  expect(found, { "lib.osr:10", "main.osr:12", unpack(renamed) })
  go("side: i64")
  expect(#ask("textDocument/documentHighlight"), 4)
end)

test("diagnostics and quick fixes", function()
  vim.cmd([[%s/Point { x, y });/Piont { x, y });/]])
  local problem = problems(1)[1]
  go("Piont")
  expect({ problem.code, problem.lnum, problem.col }, { "unknown-name", 10, vim.fn.col(".") - 1 })
  changed_by(function() vim.lsp.buf.code_action({ apply = true }) end)
  holds(text(), '("😀é", Point { x, y })')
  problems(0)
end)

test("an unsaved edit reaches the packages that depend on it", function()
  local library = edit("geo/src/lib.osr")
  vim.cmd([[%s/by: i64/by: i64, more: bool/]])
  expect(problems(1, main)[1].code, "argument-count")
  vim.cmd.undo()
  vim.api.nvim_buf_set_lines(library, 0, -1, true, vim.fn.readfile("geo/src/lib.osr"))
  problems(0, main)
end)

test("rename", function()
  holds(rename("start)", "y"), "that would")
  holds(rename("label,", "Label"), "capital")
  holds(rename("label,", "while"), "keyword")
  holds(rename("println", "say"), "not yours")
  holds(rename("Square {", "Point"), "defined twice")
  expect(rename("y) =", "height"), nil)
  expect(rename("x) }", "across"), nil)
  expect(rename("area()}", "size"), nil)
  expect(rename("shifted", "moved"), nil)
  holds(text(), 'Point { across: x, y: height });\n    let end = geo.moved(start, 5);')
  holds(text(), "{square.size()} {height}")
  holds(text(vim.fn.bufnr("lib.osr")), "let Point { across: x, y } = point;")
  holds(text(vim.fn.bufnr("other.osr")), "moved as slid")
  vim.cmd("silent wall")
  local checked = vim.system({ arg[2], "run", "my app" }):wait()
  expect({ checked.stdout, checked.stderr }, { "😀é 36 2\n", "" })
end)

test("completion imports what it needs", function()
  vim.fn.append(13, "    let queue: Deq")
  vim.fn.cursor(14, 1)
  local position = { line = 13, character = #vim.fn.getline(14) }
  local items = ask("textDocument/completion", { position = position }).items
  local item = vim.iter(items):find(function(it) return it.label == "Deque" end)
  vim.fn.setline(14, "    let _queue: Deque<i64> = Deque.new();")
  problems(2)
  vim.lsp.util.apply_text_edits(item.additionalTextEdits, main, "utf-16")
  expect(vim.fn.getline(2), "import std.collections.{Deque};")
  problems(0)
end)

test("signature help", function()
  go("5);")
  local help = ask("textDocument/signatureHelp")
  expect(help.signatures[1].label, "pub fn moved(point: &Point, by: i64) -> Point")
  expect(help.activeParameter, 1)
end)

test("symbols", function()
  local symbols = ask("textDocument/documentSymbol")
  local names = vim.tbl_map(function(it) return it.name end, symbols)
  expect(names, { "Square", "impl Area for Square", "main" })
  expect(symbols[1].children[1].detail, "side: i64")
  expect(places({ ask("workspace/symbol", { query = "twc" })[1].location }), { "other.osr:2" })
end)

test("inlay hints", function()
  vim.lsp.inlay_hint.enable(true, { bufnr = main })
  local function labels()
    local hints = vim.lsp.inlay_hint.get({ bufnr = main })
    return vim.tbl_map(function(it) return it.inlay_hint.label end, hints)
  end
  await("hints", function() return #labels() > 0 end)
  expect(labels(), { ": i64", ": i64", ": &str", ": Point", ": Point", "by:", ": Square" })
end)

test("colours", function()
  local kinds = { struct = "Point { across", method = "size()}", namespace = "geo.moved" }
  for kind, pattern in pairs(kinds) do
    go(pattern)
    await(kind, function()
      vim.cmd.redraw()
      local token = (vim.lsp.semantic_tokens.get_at_pos(main) or {})[1]
      return token and token.type == kind
    end)
  end
  go("record")
  local group = vim.fn.synID(vim.fn.line("."), vim.fn.col("."), true)
  expect(vim.fn.synIDattr(group, "name"), "osierKeyword")
end)

test("formatting", function()
  local before = text()
  vim.cmd([[%s/let end = /let   end=/]])
  vim.lsp.buf.format({ timeout_ms = 60000 })
  expect(text(), before)
end)

for _, entry in ipairs(tests) do
  vim.cmd.buffer(main)
  local has_passed, fault = xpcall(entry[2], debug.traceback)
  if not has_passed then
    print(entry[1] .. ": " .. fault)
    os.exit(1)
  end
end
print("all passed")
