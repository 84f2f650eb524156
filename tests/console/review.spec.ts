import { expect, type Page } from "@playwright/test";
import { button, chooseFile, expectNoMarkup, giveName, storeCustomers, test } from "./fixtures";
import type { Server } from "./server";
import { MARKUP, ORDERS } from "./tables";

async function decisions(server: Server): Promise<string[]> {
  const reply = await server.json<{ decisions: Record<string, string>[] }>(
    "v1/indexes/customers/decisions",
  );
  return reply.decisions.map(({ who, type, other_key }) => [who, type, other_key].join(" "));
}

/** With so high an `accept`, every answer but an exact copy becomes a question. */
async function ask(server: Server, rows: { name: string; address: string }[]): Promise<void> {
  await server.json("v1/indexes/customers/lookup", {
    rows,
    options: { accept: 1, keep_reviews: true },
  });
}

async function startReviewing(page: Page, server: Server, name: string): Promise<void> {
  await page.goto(`${server.url}#/review`);
  await giveName(page, name);
  await expect(page.getByText(/questions? open/)).toBeVisible();
}

test.beforeEach(async ({ server }) => {
  storeCustomers(server);
  await server.startConsole();
});

test("one key answers, skips and undoes", async ({ page, server }) => {
  await ask(server, [
    { name: "Heron Tool", address: "Mill Lane" },
    { name: "Osprey Catring", address: "Station Road" },
  ]);
  await startReviewing(page, server, "Mina");
  const asked = page.locator(".comparison tbody tr").first();
  const first = await asked.innerText();
  await expect(page.getByText("2 questions open")).toBeVisible();
  await expect(page.locator("mark").first()).toBeVisible();
  await expect(page.locator(".reasons")).toContainText("only one side has the house number");

  await button(page, "Skip").click();
  await button(page, "Undo").click();
  await expect(page.getByText("Taken back.")).toBeVisible();
  await page.keyboard.press("k");
  await expect(asked).not.toHaveText(first, { useInnerText: true });
  await page.keyboard.press("d");
  await expect(page.getByText("Only the questions that you skipped are left")).toBeVisible();
  expect(await decisions(server)).toEqual([expect.stringMatching(/^Mina different [56]$/)]);

  await page.reload();
  await expect(page.getByText("1 decided by you")).toBeVisible();
  await page.keyboard.press("u");
  await expect(page.getByText("Taken back.")).toBeVisible();
  expect(await decisions(server)).toEqual([]);
  await page.keyboard.press("u");
  await expect(asked).toHaveText(first, { useInnerText: true });
  await expect(page.locator(".question")).toHaveAttribute("aria-busy", "false");

  await button(page, "한국어").click();
  await expect(page.locator(".reasons")).toContainText("건물 번호가 한쪽에만 있습니다");
  // What the S key sends while the keyboard is set to Hangul.
  await page.locator("body").dispatchEvent("keydown", { key: "ㄴ", code: "KeyS" });
  await expect(page.getByText("‘같음’으로 저장했습니다.")).toBeVisible();
  expect(await decisions(server)).toEqual([expect.stringMatching(/^Mina same [56]$/)]);
});

test("a reviewer searches for a better row, and lookups remember it", async ({ page, server }) => {
  const input = { name: `${MARKUP} Ltd`, address: "Script Street" };
  await ask(server, [input]);
  await startReviewing(page, server, "Mina");
  await expect(page.locator(".comparison")).toContainText(MARKUP);
  await expectNoMarkup(page);
  await page.keyboard.press("/");
  await page.keyboard.type("ospr");
  await expect(page.getByRole("option", { name: /Osprey Catering/ })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("columnheader", { name: "Row 6" })).toBeVisible();
  await page.keyboard.press("s");
  await expect(page.getByText("Nothing is left to review")).toBeVisible();
  expect(await server.json("v1/indexes/customers/lookup", { rows: [input] })).toMatchObject({
    answers: [{ verdict: "match", matches: [{ row: { id: "6" }, decided: true }] }],
  });
});

test("two reviewers do not overwrite each other", async ({ page, server, browser }) => {
  await ask(server, [{ name: "Heron Tool", address: "Mill Lane" }]);
  const other = await browser.newPage();
  await startReviewing(other, server, "Joon");
  await startReviewing(page, server, "Mina");
  await other.keyboard.press("s");
  await expect(other.getByText("Saved: the same.")).toBeVisible();
  await page.keyboard.press("d");
  await expect(page.getByRole("alert")).toContainText("Joon");
  await expect(page.getByText("Nothing is left to review")).toBeVisible();
  expect(await decisions(server)).toEqual(["Joon same 5"]);
  await other.close();
});

test("a run sends its doubts to the queue", async ({ page, server }) => {
  await page.goto(server.url);
  await chooseFile(page, server.file("orders.csv", ORDERS));
  await page.getByText("More options").click();
  await page.getByLabel("Send doubts to Review").check();
  await button(page, "Look up 7 rows").click();
  const doubts = Number(await page.locator(".figure.review strong").textContent());
  expect(doubts).toBeGreaterThan(0);
  await startReviewing(page, server, "Mina");
  await expect(page.getByText(new RegExp(`^${doubts} questions? open`))).toBeVisible();
});
