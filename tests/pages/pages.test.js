// Reads the site of `osier doc` and the page of `osier check --format html` in headless Chromium.
// With SCREENSHOTS set to a folder, it leaves a picture of each page there.
const assert = require("node:assert");
const { execSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const root = path.join(__dirname, "../..");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "osier-pages-"));
const TRAP = `</pre></script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>`;
let browser;

function osier(...words) {
  const env = { ...process.env, OSIER_STD: path.join(root, "stdlib"), OSIER_CACHE_LIMIT: "0" };
  return spawnSync(path.join(root, "build/bin/osier"), words, {
    cwd: scratch,
    env,
    encoding: "utf8",
  });
}

function write(name, text) {
  fs.mkdirSync(path.dirname(path.join(scratch, name)), { recursive: true });
  fs.writeFileSync(path.join(scratch, name), text);
}

// Without `bypassCSP` the pages' own policy would hide a failure to escape.
async function visit(name, work, bypassCSP = false) {
  const page = await browser.newPage({ bypassCSP });
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.goto(pathToFileURL(path.join(scratch, name)).href);
  await work(page);
  if (process.env.SCREENSHOTS) {
    await page.screenshot({
      path: path.join(process.env.SCREENSHOTS, `${path.basename(name)}.png`),
    });
  }
  assert.deepStrictEqual(complaints, []);
  await page.close();
}

async function assertStaysText(page) {
  assert.ok((await page.locator("body").textContent()).includes(TRAP), page.url());
  assert.strictEqual(await page.evaluate("window.ran"), undefined);
  assert.strictEqual(await page.locator("img, body script, a[href^=javascript]").count(), 0);
}

function assertLinksHold(folder) {
  const read = (name) => fs.readFileSync(path.join(scratch, folder, name), "utf8");
  const names = fs.readdirSync(path.join(scratch, folder));
  const values = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
  const ids = new Map(
    names.map((name) => [name, new Set(values(read(name), /<\w+ id="?([^" >]+)/g))]),
  );
  const window = {};
  new Function("window", read("search.js"))(window);
  const links = names
    .filter((name) => name.endsWith(".html"))
    .flatMap((name) =>
      values(read(name), /<\w+ [^<>]*href="?([^" >]+)/g).map((link) => [name, link]),
    )
    .concat(window.NAMES.map((entry) => ["search.js", entry[2]]));
  const broken = links.filter(([from, link]) => {
    const [name, id] = link.split("#");
    return !link.startsWith("https:") && !(id ? ids.get(name || from)?.has(id) : ids.has(name));
  });
  assert.ok(links.length > 1000);
  assert.deepStrictEqual(broken.slice(0, 10), []);
}

before(async () => {
  const executablePath = execSync("command -v chromium || command -v chromium-browser")
    .toString()
    .trim();
  browser = await chromium.launch({ executablePath });
  write("geo/osier.toml", '[package]\nname = "geo"\n');
  write(
    "geo/src/index.osr",
    "import lib.{Point};\npub fn origin() -> Point { Point { x: 0, secret: 0 } }\n",
  );
  write(
    "geo/src/lib.osr",
    `//! ${TRAP}

/// ${TRAP} [a](javascript:window.ran=1) [b](https://example.org/"onclick="x). See \`width\`.
///
/// \`\`\`
/// println("${TRAP}");
/// \`\`\`
pub record Point { pub x: i64, secret: i64 }

pub const LABEL: &str = "${TRAP}";

pub fn width(points: &Vec<Point>) -> i64 { points.len() } // ${TRAP}

fn unlisted() {}

test "${TRAP}" { width(Vec.new()); }
`,
  );
  for (const words of [
    ["doc", "geo"],
    ["doc", "std", "-o", "library"],
  ]) {
    assert.strictEqual(osier(...words).stderr, "");
  }
});

after(async () => {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true });
});

test("a reader searches std, follows links and finds the users of an item", () =>
  visit("library/index.html", async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("Vec::push");
    await page.locator(".results a").first().waitFor();
    await page.keyboard.press("Enter");
    await page.waitForURL(/std\.prelude\.Vec\.html#push$/);
    assert.match(
      await page.locator("section:target").innerText(),
      /pub fn push\(&mut self, value: T\)/,
    );
    await page.locator("#pop pre").getByText("Option").click();
    await page.waitForURL(/std\.prelude\.Option\.html$/);
    await page.locator("#is_some summary").click();
    await page.locator("#is_some li a").first().click();
    await page.waitForURL(/source-.*#\d+$/);
    const lines = (await page.locator(".source pre").last().textContent()).split("\n");
    assert.match(lines[page.url().split("#")[1] - 1], /is_some/);
  }));

test("an alias shows the methods of the type that it hides", () =>
  visit("library/std.sync.AtomicI64.html", async (page) => {
    assert.strictEqual(await page.locator("#fetch_add").count(), 1);
    await page.setViewportSize({ width: 380, height: 700 });
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  }));

test("no link is broken", () => {
  assertLinksHold("library");
  assertLinksHold("geo/build/doc");
  assert.strictEqual(osier("doc", path.join(root, "stage1"), "-o", "compiler").stderr, "");
  assertLinksHold("compiler");
});

test("comments and strings stay text in the site", async () => {
  for (const name of ["index", "geo", "geo.Point", "source-geo"]) {
    await visit(`geo/build/doc/${name}.html`, assertStaysText, true);
  }
  await visit(
    "geo/build/doc/geo.index.html",
    async (page) => {
      await page.locator("input").fill("geo");
      await page.locator(".results a").first().waitFor();
      await assertStaysText(page);
    },
    true,
  );
});

test("private items are shown on request, and only the site's own files are replaced", async () => {
  const shows = (name, text) =>
    fs.readFileSync(path.join(scratch, "geo/build/doc", name), "utf8").includes(text);
  assert.ok(shows("geo.Point.html", 'href="geo.html#width"><code>width'));
  assert.ok(!shows("geo.Point.html", "secret") && !shows("geo.html", "unlisted"));
  write("geo/build/doc/notes.txt", "mine");
  fs.rmSync(path.join(scratch, "geo/src/index.osr"));
  assert.strictEqual(osier("doc", "geo", "--private").status, 0);
  assert.ok(
    shows("geo.Point.html", "secret") &&
      shows("geo.html", "unlisted") &&
      shows("notes.txt", "mine"),
  );
  assert.ok(!fs.existsSync(path.join(scratch, "geo/build/doc/geo.index.html")));
  assert.match(
    osier("doc", "geo", "-o", "geo/src").stderr,
    /holds files that are not documentation/,
  );
});

test("the reasons for an error unfold one by one", async () => {
  const name = "<img src=x onerror='window.ran = 1'>.osr";
  write(name, `record Point;\nfn main() { println(f"${TRAP}{Some(Point)}"); }\n`);
  const checked = osier("check", name, "--format", "html");
  assert.strictEqual(checked.status, 1);
  write("errors.html", checked.stdout);
  await visit("errors.html", assertStaysText, true);
  await visit("errors.html", async (page) => {
    assert.match(await page.locator("h2").innerText(), /Point does not implement Show/);
    const impl = page.getByText("this impl was tried");
    for (const summary of (await page.locator(".why summary").all()).slice(0, 2)) {
      assert.ok(!(await impl.isVisible()));
      await summary.click();
    }
    assert.ok(await impl.isVisible());
    assert.match(await page.locator("ins").innerText(), /@derive\(Show\)/);
  });
});
