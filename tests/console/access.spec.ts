// Tokens, a server that goes away, and who can reach an upload.

import { expect, type Page } from "@playwright/test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { button, card, chooseFile, storeCustomers, test } from "./fixtures";
import { TOKENS, type Server } from "./server";
import { ORDERS } from "./tables";

async function signIn(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

async function upload(server: Server, token?: string): Promise<string> {
  const response = await server.call("console/files?name=orders.csv", { body: ORDERS, token });
  return ((await response.json()) as { id: string }).id;
}

function leftovers(server: Server): string[] {
  return readdirSync(server.temporary, { recursive: true, encoding: "utf8" }).map((name) =>
    join(server.temporary, name),
  );
}

test("a token does what its right allows, and the page says what it does not", async ({
  page,
  server,
}) => {
  storeCustomers(server);
  await server.startWithTokens();
  await page.goto(server.url);
  await signIn(page, "not-a-token-of-this-server");
  await expect(page.getByRole("alert")).toContainText("does not know this token");
  await signIn(page, TOKENS.matching);

  await chooseFile(page, server.file("orders.csv", ORDERS));
  await page.getByRole("radio", { name: /in an index/ }).check();
  await page.getByLabel("Name of the index").fill("customers");
  await page.keyboard.press("Enter");
  await button(page, "Look up 7 rows").click();
  await page.waitForURL(/result/);
  await page.reload();
  await expect(page.getByRole("grid")).toContainText("Heron Tools");

  await page.goto(`${server.url}#/indexes/customers`);
  await card(page, "Try a lookup").getByLabel("name").fill("wharf");
  await expect(card(page, "Try a lookup")).toContainText("Wharfside Dental");
  await expect(button(page, "Drop")).toHaveCount(0);
  await page.getByRole("link", { name: "Review" }).click();
  await expect(page.getByText("This token is for matching only")).toBeVisible();
  await button(page, "Use another token").click();
  await signIn(page, TOKENS.review);
  await expect(page.getByText("Who is deciding?")).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("token-of");
});

test("the page says when the server has gone, and carries on when it is back", async ({
  page,
  server,
}) => {
  storeCustomers(server);
  await server.startConsole();
  await page.goto(server.url);
  await chooseFile(page, server.file("orders.csv", ORDERS));
  await expect(button(page, "Look up 7 rows")).toBeEnabled();
  await server.stop("SIGKILL");
  expect(
    leftovers(server).filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile()),
  ).toEqual([]);
  await button(page, "Look up 7 rows").click();
  await expect(page.getByText("Check that akin is still running")).toBeVisible();
  await expect(page.getByText("this page will carry on by itself")).toBeVisible();

  await server.startConsole();
  await button(page, "Choose a file again").click();
  await chooseFile(page, join(server.folder, "orders.csv"));
  await button(page, "Look up 7 rows").click();
  await expect(page.getByRole("grid")).toContainText("Heron Tools");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("an upload is private, bounded and removed", async ({ server }) => {
  await server.startWithTokens();
  const { matching, admin } = TOKENS;
  const post = async (path: string, body: object, token?: string): Promise<number> =>
    (await server.call(path, { body: JSON.stringify(body), token })).status;
  const file = await upload(server, matching);
  const [folder = "", link = ""] = leftovers(server).sort();
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readFileSync(link, "utf8")).toBe(ORDERS);
  expect(await post("console/preview", { file }, matching)).toBe(200);
  expect(await post("console/preview", { file }, admin)).toBe(404);
  expect(await post("console/preview", { file })).toBe(401);
  expect(await post("console/preview", { file: 7 }, matching)).toBe(400);

  const task = { action: "group", input: { file }, options: [["--on", "name"]] };
  const { id } = await server.json<{ id: string }>("console/runs", task, matching);
  expect((await server.call(`console/runs/${id}`, { token: admin })).status).toBe(404);
  for (const flag of ["--synonyms", "--reference", "--report", "--pairs"]) {
    expect(await post("console/runs", { ...task, options: [[flag, "orders.csv"]] }, matching)).toBe(
      400,
    );
  }
  const create = {
    ...task,
    action: "create",
    index: "mine",
    options: [...task.options, ["--key", "order"]],
  };
  const refused = await server.json<{ id: string }>("console/runs", create, matching);
  await expect
    .poll(() => server.json(`console/runs/${refused.id}`, undefined, matching))
    .toMatchObject({ code: "PERMISSION_DENIED" });

  const tooLarge = await new Promise((resolve, reject) => {
    const headers = { Authorization: `Bearer ${matching}`, "Content-Length": 256 * 2 ** 20 + 1 };
    request(`${server.url}console/files?name=large.csv`, { method: "POST", headers }, (response) =>
      resolve(response.statusCode),
    )
      .on("error", reject)
      .flushHeaders();
  });
  expect(tooLarge).toBe(413);

  for (const path of [`runs/${id}`, `runs/${refused.id}`, `files/${file}`]) {
    await server.call(`console/${path}`, { method: "DELETE", token: matching });
  }
  expect(leftovers(server)).toEqual([]);
  await upload(server, matching);
  await server.stop();
  expect(leftovers(server)).toEqual([]);
});
