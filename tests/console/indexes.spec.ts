import { expect } from "@playwright/test";
import { join } from "node:path";
import { button, card, chooseFile, expectNoMarkup, saveDownload, test } from "./fixtures";
import { csv, CUSTOMER_ROWS, CUSTOMERS, MARKUP } from "./tables";

test("an index is created, tried, synced, backed up, dropped and restored", async ({
  page,
  server,
}) => {
  const dialog = page.getByRole("dialog");
  await server.startConsole();
  await page.goto(`${server.url}#/indexes`);
  await page.getByRole("link", { name: "Create an index" }).click();
  await chooseFile(page, server.file("customers.csv", CUSTOMERS));
  await expect(page.getByLabel(/^Key/)).toHaveValue("id");
  await page.getByLabel(/^Key/).selectOption("address");
  await button(page, "Create the index").click();
  await expect(page.getByRole("alert")).toContainText(
    /customers.csv:4: the key "address" is a duplicate/,
  );
  await button(page, "Change the settings").click();
  await page.getByLabel(/^Key/).selectOption("id");
  await button(page, "Create the index").click();
  await expect(card(page, "Overview")).toContainText(/Ready\s*Rows\s*9/);

  const trial = card(page, "Try a lookup");
  await trial.getByLabel("name").fill("ㅎㅂ");
  await expect(trial).toContainText("한빛상사");
  await trial.getByLabel("name").fill(MARKUP);
  await trial.getByLabel("address").fill("1 Script St Bath");
  await expect(trial.getByRole("listitem").first()).toContainText(/Bold.*Match/);
  await expectNoMarkup(page);

  await button(page, "Sync").click();
  await chooseFile(dialog, server.file("cut.csv", csv(CUSTOMER_ROWS.slice(0, 1))));
  await button(dialog, "Sync").click();
  await expect(dialog.getByRole("alert")).toContainText("it may be cut off");
  await button(dialog, "Change the settings").click();
  await button(dialog, "Remove the file").click();
  await chooseFile(
    dialog,
    server.file("new.csv", csv([...CUSTOMER_ROWS.slice(0, 3), ["10", "Teal Optics", "Bath"]])),
  );
  await page.getByLabel("Take it even if").check();
  await button(dialog, "Sync").click();
  await expect(dialog).toContainText("1 added, 0 changed, 7 removed, 2 as they were");
  await page.keyboard.press("Escape");
  await expect(card(page, "Overview")).toContainText(/Rows\s*3/);

  const backup = join(server.folder, "copy.backup");
  await saveDownload(page, "Back up", backup);
  await button(page, "Drop").click();
  await expect(button(dialog, "Drop")).toBeDisabled();
  await page.getByLabel("Type customers to confirm").fill("customers");
  await page.keyboard.press("Enter");
  await expect(page.getByText("There are no indexes yet")).toBeVisible();

  await button(page, "Restore a backup").click();
  await chooseFile(dialog, backup);
  await button(dialog, "Restore a backup").click();
  await expect(page.getByRole("row", { name: /^copy.* Ready 3 / })).toBeVisible();
});
