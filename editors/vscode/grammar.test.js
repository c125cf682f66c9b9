// Runs the grammar in the engine that VS Code uses.
const assert = require("node:assert");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function loadGrammar() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => require("./osier.tmLanguage.json"),
  });
  return registry.loadGrammar("source.osier");
}

const grammar = loadGrammar();

test("each form gets its scope", async () => {
  const samples = [
    ["pub record Point;", "record", "storage.type"],
    ["let record = 1;", "record", "source"],
    ["fn area<T>(x: T) {}", "area", "entity.name.function"],
    ['f"{{{count:>7}}}"', "count", "meta.embedded"],
    ['f"{if a { "x" } else { "y" }} tail"', " tail", "string.interpolated"],
    ['r#"a " b"# + 1.5e-3', "1.5e-3", "constant.numeric"],
    ["'outer: loop { '\"' }", "loop", "keyword.control"],
    ["/* a /* b */ c */ x as% u8", "as%", "keyword.other"],
  ];
  for (const [line, word, scope] of samples) {
    const { tokens } = (await grammar).tokenizeLine(line, textmate.INITIAL);
    const token = tokens.find((it) => it.endIndex > line.indexOf(word));
    assert.ok(token.scopes.at(-1).startsWith(scope), `${word} in ${line} is ${token.scopes}`);
  }
});

test("no string or comment of the compiler stays open", async () => {
  const root = path.join(__dirname, "../../stage1");
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".osr"));
  assert.ok(names.length > 0);
  for (const name of names) {
    let stack = textmate.INITIAL;
    for (const line of fs.readFileSync(path.join(root, name), "utf8").split("\n")) {
      stack = (await grammar).tokenizeLine(line, stack).ruleStack;
    }
    assert.strictEqual(stack.depth, 1, name);
  }
});
