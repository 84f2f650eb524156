// Gives each test its own server, and fails one whose page breaks the console's promises.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Server } from "./server";
import { CUSTOMERS } from "./tables";

export const test = base.extend<{ server: Server }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  async server({}, provide) {
    const server = new Server();
    await provide(server);
    await server.dispose();
  },
  async context({ context, server }, provide) {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("request", (request) => {
      if (
        !request
          .url()
          .replace(/^blob:/, "")
          .startsWith(server.url)
      )
        faults.push(`it asked for ${request.url()}`);
    });
    await provide(context);
    expect(faults).toEqual([]);
  },
});

/** Stores the index "customers", before the server starts. */
export function storeCustomers(server: Server, options = ""): void {
  server.file("customers.csv", CUSTOMERS);
  server.shell(
    `akin index create customers --reference customers.csv --key id --on name,address --data-dir data ${options}`,
  );
}

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function card(page: Page, name: string | RegExp): Locator {
  return page.getByRole("region", { name, exact: true }).and(page.locator("section"));
}

export async function chooseFile(within: Page | Locator, path: string): Promise<void> {
  await within.locator("input[type=file]").setInputFiles(path);
}

/** Presses a button that saves a file, and gives the name that the file is offered under. */
export async function saveDownload(page: Page, name: string, path: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  await download.saveAs(path);
  return download.suggestedFilename();
}

export async function giveName(page: Page, name: string): Promise<void> {
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
}

/** The markup of the tables has a picture and bold text. Neither may become an element. */
export async function expectNoMarkup(page: Page): Promise<void> {
  await expect(page.locator("main img")).toHaveCount(0);
  await expect(page.locator("b", { hasText: "Bold" })).toHaveCount(0);
}

/** Tabs forward until `target` has the focus, as somebody without a mouse would. */
export async function tabTo(page: Page, target: Locator): Promise<void> {
  await target.waitFor();
  for (let presses = 0; presses < 60; ++presses) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error("Tab does not reach it.");
}
