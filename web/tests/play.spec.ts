import { expect, test } from "./playground";

test("following hints wins a won game, and undo goes back", async ({ playground, page }) => {
  await playground.choose("game", "pick");
  await playground.choose("tab", "play");
  await page.getByRole("button", { name: "x = 10" }).click();
  await expect(playground.answer).toContainText("You lose.");
  await page.click("#undo");
  for (let move = 0; move < 2; move++) {
    await page.click("#hint");
    await page.click("#hinted");
    await expect(page.locator("#hinted")).toHaveCount(0);
  }
  await expect(playground.answer).toContainText("You win.");
});

test("a move is made by clicking the cells that it changes", async ({ playground, page }) => {
  await playground.choose("game", "domineering");
  await playground.choose("tab", "play");
  await page.click("#cell-0-b-1-1");
  await expect(page.locator(".board :enabled")).toHaveCount(3);
  await page.click("#cell-0-b-2-1");
  await expect(page.locator(".board .blocked")).toHaveCount(4);
  await playground.choose("tab", "solve");
  await playground.choose("tab", "play");
  await expect(page.locator(".board .recent")).toHaveCount(2);
  await expect(page.locator("#cell-0-b-2-1")).toHaveText("#");
});

test("a typed move may be huge, and a wrong one loses nothing", async ({ playground, page }) => {
  await playground.choose("game", "nim");
  await playground.choose("tab", "play");
  await playground.run({ n: "9007199254740995" });
  await page.fill("#typed-move", "0");
  await page.click("#play-typed");
  await expect(playground.answer).toContainText(/Check the inputs.*n = 9007199254740995/s);
  await page.fill("#typed-move", "9007199254740995");
  await page.click("#play-typed");
  await expect(playground.answer).toContainText("You win.");
});

test("a game can be chosen and played with the keyboard alone", async ({ playground, page }) => {
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press("Tab");
      if ((await page.locator(`${selector}:focus`).count()) > 0) return;
    }
    throw new Error(`${selector} can't be reached`);
  };
  await tabTo("#game-divisor");
  await page.keyboard.press("ArrowDown");
  await tabTo("#tab-solve");
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator("#hint")).toBeVisible();
  await tabTo("button.move");
  await page.keyboard.press("Enter");
  await expect(playground.answer).toContainText("The opponent played");
  await expect(playground.answer.locator(":focus")).toHaveCount(1);
});
