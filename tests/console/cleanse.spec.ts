import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  card,
  chooseFile,
  expectNoMarkup,
  saveDownload,
  storeCustomers,
  tabTo,
  test,
} from "./fixtures";
import type { Server } from "./server";
import { CUSTOMERS, inventFirms, KOREAN_CP949, MARKUP, ORDERS } from "./tables";

/** A workbook's cells, as akin reads them. */
function cellsOf(server: Server, workbook: string): string {
  server.file("read.yaml", `read: ${JSON.stringify(workbook)}\nsteps:\n  - write: cells.csv\n`);
  return server.shell("akin cleanse read.yaml && cat cells.csv && rm cells.csv");
}

test("a file is looked up in a second one, and the command gives the same workbook", async ({
  page,
  server,
}) => {
  const awkwardName = "-it's $(touch ran) 주문.csv";
  await server.startConsole();
  await page.goto(server.url);
  await chooseFile(page, server.file(awkwardName, ORDERS));
  await expect(card(page, "Your file")).toContainText("7 rows · 3 columns");
  await expect(card(page, "Your file").getByRole("cell", { name: MARKUP })).toBeVisible();
  await chooseFile(page, server.file("customers.csv", CUSTOMERS));
  await expect(page.getByLabel("Column of the reference 2")).toHaveValue("address");
  await expect(page.getByLabel("What it holds 2").locator(":checked")).toHaveText(
    "Address (detected)",
  );
  await page.getByLabel("What it holds 1").selectOption("Organisation");
  await page.reload();
  await expect(page.getByLabel("What it holds 1")).toHaveValue("organisation");
  await button(page, "Look up 7 rows").click();

  const rows = page.getByRole("grid").getByRole("row");
  const matches = page.locator(".figure.match strong");
  await expect(rows).toHaveCount(1 + 7);
  await expect(rows.nth(2)).toContainText(/Match.*heron tols.*Heron Tools/);
  await expect(rows.nth(5)).toContainText("No match");
  await expect(rows.nth(6)).toContainText(MARKUP);
  await expectNoMarkup(page);

  const usual = Number(await matches.textContent());
  await page.getByRole("slider").press("End");
  await expect(matches).toHaveText("2"); // The exact copies.
  expect(usual).toBeGreaterThan(2);
  await expect(rows.nth(2)).toContainText("Review");
  await page.reload();
  await expect(page.getByRole("slider")).toHaveValue("100");

  await page.getByRole("radio", { name: /^Match/ }).check();
  await expect(rows).toHaveCount(1 + 2);
  await page.getByRole("searchbox").fill("WHARF");
  await expect(rows).toHaveCount(1 + 1);
  await page.getByRole("searchbox").fill("no such text");
  await expect(page.getByText("No row passes these filters")).toBeVisible();

  const offered = await saveDownload(page, "Download xlsx", join(server.folder, "saved.xlsx"));
  expect(offered).toBe("-it's $(touch ran) 주문-matched.xlsx");
  const command = await page.locator("code").innerText();
  expect(command).toContain("--kind name=organisation");
  server.shell(`${command} && test ! -e ran`);
  const saved = cellsOf(server, "saved.xlsx");
  expect(saved).toBe(cellsOf(server, `./${offered}`));
  expect(saved.match(/,match,/g)).toHaveLength(2);

  // A workbook goes in as well as out.
  await page.getByRole("link", { name: "Change the settings" }).click();
  await button(card(page, "Your file"), "Remove the file").click();
  await chooseFile(card(page, "Your file"), join(server.folder, "saved.xlsx"));
  await expect(card(page, "Your file").getByRole("cell", { name: "=1+1" })).toBeVisible();
});

test("a file in code page 949 is mended and looked up in an index, in Korean", async ({
  page,
  server,
}) => {
  storeCustomers(server);
  await server.startConsole();
  await page.goto(server.url);
  await button(page, "한국어").click();
  await chooseFile(page, server.file("주문.csv", KOREAN_CP949));
  await expect(page.getByRole("alert")).toContainText(
    "주문.csv의 1번째 줄을 이 인코딩으로는 읽을 수 없습니다",
  );
  await button(page, /CP949.*한빛상사/).click();
  await expect(page.getByRole("cell", { name: "똠방각하" })).toBeVisible();
  await expect(button(page, "2행 조회하기")).toBeDisabled(); // Nothing says that 상호 is "name".
  await page.getByLabel("내 파일의 열 1").selectOption("상호");
  await expect(page.getByLabel("내 파일의 열 2")).toHaveValue("주소");
  await button(page, "2행 조회하기").click();
  await expect(page.getByRole("row").nth(1)).toContainText(/일치.*서울특별시 강남구 테헤란로 152/);
  await expect(page.locator("html")).toHaveAttribute("lang", "ko");

  await saveDownload(page, "CSV", join(server.folder, "saved.csv"));
  const command = await page.locator("code").innerText();
  await server.stop();
  server.shell(command.replace(".xlsx", ".csv"));
  const read = (name: string): string => readFileSync(join(server.folder, name), "utf8");
  expect(read("saved.csv")).toBe(read("주문-matched.csv"));
});

test("duplicates are found by keyboard alone", async ({ page, server }) => {
  await server.startConsole();
  // Early, since the browser takes a moment to start catching the dialog, and a key is quicker.
  const chooser = page.waitForEvent("filechooser");
  await page.goto(server.url);
  await tabTo(page, page.locator("input[type=file]"));
  await page.keyboard.press("Space");
  await (await chooser).setFiles(server.file("customers.csv", CUSTOMERS));
  await tabTo(page, page.getByRole("radio", { name: /second file/ }));
  await page.keyboard.press("ArrowRight");
  await tabTo(page, button(page, "Find duplicates in 9 rows"));
  await page.keyboard.press("Enter");

  const rows = page.getByRole("grid").getByRole("row");
  await expect(rows.nth(1)).toContainText(/Kept.*Kestrel/i);
  await expect(rows.nth(2)).toContainText(/Duplicate.*Kestr/i);
  await tabTo(page, page.getByRole("grid"));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").locator("mark").first()).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("grid")).toBeFocused();

  await tabTo(page, button(page.getByRole("grid"), "id"));
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expect(rows.nth(1)).toContainText(MARKUP);

  await page.getByRole("slider").press("End");
  await button(page, "Group again at 100%").press("Enter");
  await expect(page.locator("code")).toContainText("--min-confidence 1");
  await expect(page.locator(".figure.review strong")).toHaveText("0");
});

test("a long run outlives a reload and can be cancelled, and a long result scrolls", async ({
  page,
  server,
}) => {
  const { firms, orders } = inventFirms(3000, 150_000);
  await server.startConsole();
  await page.goto(server.url);
  await chooseFile(page, server.file("orders.csv", orders));
  await page.getByRole("radio", { name: /Find duplicates/ }).check();
  const started = page.waitForResponse("**/console/runs");
  await button(page, "Find duplicates in 150,000 rows").click();
  const { id } = (await (await started).json()) as { id: string };
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.reload();
  const cancelled = page.waitForResponse((response) => response.request().method() === "DELETE");
  await button(page, "Cancel").click();
  await cancelled;
  expect((await server.call(`console/runs/${id}`)).status).toBe(404);

  await button(page, "Remove the file").click();
  await chooseFile(page, server.file("firms.csv", firms));
  await button(page, "Find duplicates in 3,000 rows").click();
  await expect(page.getByRole("grid")).toHaveAttribute("aria-rowcount", "3001");
  await button(page.getByRole("grid"), "id").click();
  await page.getByRole("grid").press("End");
  await expect(page.getByRole("rowheader", { name: "3,000" })).toBeInViewport();
  expect(await page.getByRole("row").count()).toBeLessThan(50);
});

test("a file that cannot be read says why", async ({ page, server }) => {
  await server.startConsole();
  await page.goto(server.url);
  await chooseFile(page, server.file("old.xls", "x"));
  await expect(page.getByRole("alert")).toContainText("Save it as Excel Workbook (.xlsx) or CSV");
  await chooseFile(page, server.file("broken.xlsx", "x"));
  await expect(page.getByRole("alert")).toContainText("broken.xlsx: this is not an xlsx workbook");
  await chooseFile(page, server.file("twins.csv", "Kim,Kim\nLee,Park\n"));
  await expect(page.getByRole("alert")).toContainText('Two columns of twins.csv are named "Kim"');
  await page.getByLabel("It has no header").check();
  await expect(page.getByRole("columnheader", { name: "column2" })).toBeVisible();
});

test("a column's name may have a comma or an equals sign", async ({ page, server }) => {
  await server.startConsole();
  await page.goto(server.url);
  await chooseFile(page, server.file("odd.csv", CUSTOMERS.replace("name", "name, a=b")));
  await page.getByRole("radio", { name: /Find duplicates/ }).check();
  await page.getByLabel("What it holds 1").selectOption("Organisation");
  await button(page, "Find duplicates in 9 rows").click();
  await expect(page.getByRole("columnheader", { name: "name, a=b_clean" })).toBeVisible();
  const command = await page.locator("code").innerText();
  expect(server.shell(command.replace(/ -o .*/, ""))).toContain('"name, a=b_clean"');
});
