import { gzipSync } from "node:zlib";

import { expect, Playground, test } from "./playground";

const RULES = "state n in 0..; move n -= 7 # 七";

function link(work: object) {
  return `#v1.${gzipSync(JSON.stringify(work)).toString("base64url")}`;
}

test("rules and inputs survive a reload and a visit to another game", async ({
  playground,
  page,
}) => {
  await playground.choose("tab", "solve");
  await playground.type(RULES);
  await page.fill("#input-n", "77");
  await page.reload();
  await playground.choose("game", "pick");
  await playground.choose("game", "divisor");
  await expect(playground.editor).toHaveText(RULES);
  await expect(page.locator("#input-n")).toHaveValue("77");
  page.once("dialog", (dialog) => void dialog.accept());
  await page.click("#discard");
  await expect(playground.editor).toContainText("divisors(n)");
});

test("two tabs keep each other's changes", async ({ playground, context }) => {
  const other = new Playground(await context.newPage());
  await other.open();
  await other.type(RULES);
  await expect(playground.editor).toHaveText(RULES);
});

test("a link opens elsewhere, beside the work that is there", async ({
  playground,
  page,
  browser,
  baseURL,
}) => {
  await playground.choose("tab", "solve");
  await playground.type(RULES);
  await page.click("#share");
  const address = await page.inputValue("#link");

  const other = new Playground(await browser.newPage({ baseURL }));
  await other.open();
  await other.type("# mine");
  await other.page.goto(address);
  await expect(other.editor).toHaveText(RULES);
  await expect(other.answer).toContainText("The first player wins.");
  await other.choose("game", "divisor");
  await expect(other.editor).toHaveText("# mine");
});

test("a link and a save of version 1 still open", async ({ playground, page }) => {
  await playground.open(
    "#v1.H4sIAAAAAAAAA0WMQQrCMBBFrxL-OhbFXcQjiAtPMLZjCSQTmUkKUnp3CULd_Qfv_RXaEhsCrFJlJy6KOw7DxeWydDxc3QkelZ7dKWlheLyLxRqLIKwQBJyxeSjJ3J_WzWMqmaL89pgoZgTAg1K6laVLL0rGHrM2mT475misvKPxWGR6VNL6T5qx3t8shlC18fYFYb5LK8IAAAA",
  );
  await expect(playground.answer).toContainText("The first player wins.");
  await expect(page.locator("#input-n")).toHaveValue("3");
  await page.evaluate(() => {
    localStorage.setItem("caniwin.v1.game", "own-1");
    localStorage.setItem(
      "caniwin.v1.work.own-1",
      '{"rules":"state k in 0..; move k -= 1","position":{"k":"4"}}',
    );
  });
  await page.reload();
  await expect(playground.answer).toContainText("The second player wins.");
});

test("a damaged link gets a message, and harms nothing", async ({ playground, page }) => {
  await playground.type(RULES);
  const good = link({ rules: "state n in 0..; move n -= 1" });
  const flipped = `${good.slice(0, 30)}${good[30] === "A" ? "B" : "A"}${good.slice(31)}`;
  for (const fragment of [
    good.slice(0, -4),
    flipped,
    "#%",
    link({ rules: 5 }),
    link({ rules: "#".repeat(1e7) }),
  ]) {
    await playground.open(fragment);
    await expect(page.getByRole("alert")).toContainText("damaged");
    await expect(playground.editor).toHaveText(RULES);
    await page.getByRole("button", { name: "Dismiss" }).click();
  }
  await playground.open("#v2.abc");
  await expect(page.getByRole("alert")).toContainText("later version");
});

test("it works where nothing can be saved, and says so", async ({ playground, page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await page.reload();
  await playground.type(RULES);
  await expect(page.getByRole("alert")).toContainText("won't save");
  await playground.choose("game", "pick");
  await playground.choose("game", "divisor");
  await expect(playground.editor).toHaveText(RULES);
});

test("users' text stays text, in the page and in the command", async ({ playground, page }) => {
  const s = `@<img src=x>'$(echo)"`;
  await playground.open(
    link({ rules: `state s: text; move s = s[1:] if len(s) > 0 # ${s}`, position: { s } }),
  );
  await expect(playground.answer).toContainText("wins");
  for (const tab of ["table", "solve"]) {
    await playground.choose("tab", tab);
    await playground.expectSameJsonAsTheCommand();
    await expect(page.locator("#json")).toContainText("<img src=x>");
  }
  await expect(page.locator("main img[src=x]")).toHaveCount(0);
});

test.describe("on a Chinese phone in the dark", () => {
  test.use({
    locale: "zh-CN",
    colorScheme: "dark",
    viewport: { width: 360, height: 740 },
    hasTouch: true,
  });

  test("it fits, and the choice of language and colours lasts", async ({ playground, page }) => {
    const background = () =>
      page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    await expect(playground.answer).toContainText("已证明");
    for (const tab of ["solve", "table", "check", "value", "play", "formula"]) {
      await playground.choose("tab", tab);
      await expect(playground.answer).not.toBeEmpty();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    }
    const dark = await background();
    await page.selectOption("#language", "en");
    await page.selectOption("#theme", "light");
    await page.reload();
    await expect(playground.answer).toContainText("Proved");
    expect(await background()).not.toBe(dark);
  });
});

test("a value that overrides the rules is in sight", async ({ playground, page }) => {
  const rules = "param constructor = 3; state n in 0..; move n -= x for x in 1..constructor";
  await playground.open(link({ rules, position: { n: "8", constructor: "4" } }));
  await expect(page.locator("#input-constructor")).toBeVisible();
  await expect(playground.answer).toContainText("The first player wins.");
});
