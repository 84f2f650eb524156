import { expect } from "@playwright/test";
import { button, card, expectNoMarkup, giveName, storeCustomers, test } from "./fixtures";
import type { Server } from "./server";
import { MARKUP } from "./tables";

/** The keys of the rows that are in one entity with this one. */
async function membersWith(server: Server, key: string): Promise<string[]> {
  const { rows } = await server.json<{ rows: { id: string }[] }>(
    `v1/indexes/customers/entity?key=${key}`,
  );
  return rows.map(({ id }) => id);
}

test("an entity is found, split, merged and put back", async ({ page, server }) => {
  storeCustomers(server, "--entities");
  await server.startConsole();
  await page.goto(`${server.url}#/entities`);
  await page.getByRole("combobox", { name: /^Search by name/ }).fill("kestr");
  await page.getByRole("option", { name: /kestr/i }).click();
  const members = card(page, "Members").locator("tbody tr");
  await expect(members).toHaveCount(3);
  await expect(card(page, /^Entity \d+$/)).toContainText("14 Larkspur Road, Leeds");
  await expect(page.locator(".link-picture .node.member")).toHaveCount(3);

  await page.getByLabel("Row 3 does not belong").check();
  await button(page, "Split off").click();
  await giveName(page, "Mina");
  await button(page.getByRole("dialog"), "Split off").click();
  await expect(members).toHaveCount(2);
  await expect(card(page, "History")).toContainText("Row 3 was split from entity");
  await expect(page.locator(".link-picture g.different")).toHaveCount(2);
  expect(await membersWith(server, "3")).toEqual(["3"]);

  // To merge them again overrules the reviewer's own decisions.
  await button(card(page, "Similar rows in other entities"), "Merge").click();
  await button(page.getByRole("dialog"), "Merge").click();
  await expect(members).toHaveCount(3);
  await button(page, "Undo").click();
  await expect(members).toHaveCount(2);

  await page.getByRole("combobox", { name: /to merge with/ }).fill("script street");
  await page.getByRole("option", { name: /Bold/ }).click();
  await button(page.getByRole("dialog"), "Merge").click();
  await expect(members.last()).toContainText(MARKUP);
  await expectNoMarkup(page);
  expect(await membersWith(server, "9")).toEqual(["1", "2", "9"]);

  await page.reload();
  await expect(members).toHaveCount(3);
  await page.getByLabel("A row's key").fill("5");
  await page.keyboard.press("Enter");
  await expect(members).toHaveText([/Heron Tools/]);
});

test("an index without entities says how to get them", async ({ page, server }) => {
  storeCustomers(server);
  await server.startConsole();
  await page.goto(`${server.url}#/entities`);
  await page.getByRole("link", { name: "Go to the index" }).click();
  await button(page, "Rebuild").click();
  await page.getByLabel("Keep entities").check();
  await button(page.getByRole("dialog"), "Rebuild").click();
  await expect(page.getByText("The index was rebuilt.")).toBeVisible();
  expect(await membersWith(server, "1")).toEqual(["1", "2", "3"]);
});
