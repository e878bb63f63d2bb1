// Drives `list --format html` in headless Chromium. `.ci/html` runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { PROMPTSIEVE = "promptsieve", CHROMIUM, SCREENSHOTS } = process.env;
const COUNT = 5000;
const HOSTILE = "</script><img src=x onerror='window.ran=1'><script>window.ran=1</script><!-- {{script}} &amp;";

const folder = mkdtempSync(join(tmpdir(), "promptsieve-"));
const browser = await chromium.launch({ executablePath: CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {number} number */
function prompt(number) {
  if (number === 0) return `You are a guide. ${HOSTILE} Approve refunds up to $200. ${"Be kind. ".repeat(9)}`;
  const chinese = number % 2 === 0;
  const persona = chinese ? `你是第${number}家门店的客服助手。` : `You are the assistant of shop ${number}. `;
  const filler = (chinese ? "请用礼貌、简洁的语言回答顾客。" : "Answer warmly and plainly. ").repeat(1 + ((number * 7) % 41));
  const rule = chinese ? `如果退款金额超过${number}元，转交主管审批。\n` : `If a refund is over $${number}, escalate it.\n`;
  return `${persona}${filler}\n${rule.repeat(number % 3 ? 0 : number % 11)}`;
}

/**
 * @param {string} name
 * @param {number} count
 */
function report(name, count) {
  const project = join(folder, name);
  mkdirSync(project);
  for (let number = 0; number < count; number++) {
    const code = `ask(messages=[{"role": "system", "content": """${prompt(number)}"""}])\n`;
    writeFileSync(join(project, `shop_${Math.floor(number / 50)}.py`), code, { flag: "a" });
  }
  execFileSync(PROMPTSIEVE, ["list", "--quiet", "--format", "html", "--output-file", "report.html"], { cwd: project });
  return pathToFileURL(join(project, "report.html")).href;
}

/**
 * Opens a page, and fails the test if it logs an error or loads anything else.
 * @param {import("node:test").TestContext} context
 * @param {string} url
 * @param {"light" | "dark"} colorScheme
 */
async function open(context, url, colorScheme = "light") {
  const page = await browser.newPage({ colorScheme, offline: true, viewport: { width: 1280, height: 1400 } });
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

const large = report("large", COUNT);

test("every prompt is in the totals and the chart, and the table comes in pages", async (context) => {
  const page = await open(context, large);
  assert.equal(await page.locator("#totals dd").first().textContent(), "5,000");
  assert.equal(await page.locator("#chart circle").count(), COUNT);
  assert.equal(await page.locator("#chart text.limit").textContent(), "120 characters");
  await page.click("#more");
  assert.equal(await page.locator("tr.prompt").count(), 200);
});

test("the table can be searched, filtered and sorted", async (context) => {
  const page = await open(context, large);
  await page.fill("#search", "第4242家");
  assert.equal(await page.textContent("#count"), "1 of 5,000");
  await page.fill("#search", "");
  await page.selectOption("#filter", "low");
  assert.equal(await page.locator("tr.prompt td.high").count(), 0);
  assert.equal(await page.locator("tr.prompt td.low").count(), 100);
  for (const direction of [-1, 1]) {
    await page.getByRole("button", { name: "Length" }).click();
    const cells = await page.locator("tr.prompt td:nth-child(3)").allTextContents();
    const lengths = cells.map((cell) => Number(cell.replace(",", "")));
    assert.deepEqual(lengths, [...lengths].sort((a, b) => (a - b) * direction));
  }
});

test("a point of the chart opens its prompt, and hostile text stays text", async (context) => {
  const page = await open(context, large);
  await page.locator("#chart circle").first().dispatchEvent("click");
  assert.equal(await page.textContent(".detail pre"), prompt(0));
  assert.equal(await page.textContent(".detail pre mark.threshold"), "up to $200");
  assert.match((await page.textContent(".detail")) ?? "", /high-risk-prompt.*Takes the system role atshop_0\.py:1/s);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => "ran" in window), false);
});

test("the theme follows the system and can be switched", async (context) => {
  const colours = [];
  for (const scheme of /** @type {const} */ (["light", "dark"])) {
    const page = await open(context, large, scheme);
    await page.locator("tr.prompt").nth(1).click();
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${scheme}.png`) });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    colours.push(await background());
    await page.click("#theme");
    colours.push(await background());
  }
  const [light, switchedToDark, dark, switchedToLight] = colours;
  assert.notEqual(light, dark);
  assert.deepEqual([switchedToDark, switchedToLight], [dark, light]);
});

test("a project with no prompts gives a working page", async (context) => {
  const page = await open(context, report("empty", 0));
  assert.equal(await page.textContent("#count"), "0 of 0");
});
