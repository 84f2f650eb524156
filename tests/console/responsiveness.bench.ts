// How long the console takes to answer a person, with a result of 200,000 rows. It asserts no time.

import { expect, type Page } from "@playwright/test";
import { join } from "node:path";
import { button, chooseFile, saveDownload, test } from "./fixtures";
import { inventFirms } from "./tables";

/**
 * From the action's first event in the page to the frame after `selector` has `text`. The page's
 * own clock leaves out the time that it takes to drive the browser.
 */
async function report(
  page: Page,
  name: string,
  action: () => Promise<unknown>,
  selector: string,
  text: string,
): Promise<void> {
  const watch = await page.evaluateHandle(
    ([where, what]) => ({
      milliseconds: new Promise<number>((resolve) => {
        let start: number | undefined;
        for (const type of ["keydown", "pointerdown", "input"]) {
          addEventListener(type, (event) => (start ??= event.timeStamp), {
            capture: true,
            once: true,
          });
        }
        const check = (): void => {
          const shown = [...document.querySelectorAll(where)].some((node) =>
            new RegExp(what).test(node.textContent),
          );
          if (start === undefined || !shown) requestAnimationFrame(check);
          else setTimeout(() => resolve(performance.now() - (start ?? 0)));
        };
        check();
      }),
    }),
    [selector, text] as const,
  );
  await action();
  console.log(
    `${name}: ${Math.round(await watch.evaluate(({ milliseconds }) => milliseconds))} ms`,
  );
}

/** The gaps between frames while the grid scrolls, in order of size. */
function scrollFrames(page: Page): Promise<number[]> {
  return page.getByRole("grid").evaluate(async (grid) => {
    const gaps: number[] = [];
    let last = await new Promise(requestAnimationFrame);
    while (gaps.length < 200) {
      grid.scrollTop -= 120;
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b);
  });
}

test("a result of 200,000 rows", async ({ page, server }) => {
  const { firms, orders } = inventFirms(20_000, 200_000);
  const grid = page.getByRole("grid");
  const firstRow = "[aria-rowindex='2'] [role=rowheader]";
  await server.startConsole();
  await page.goto(server.url);
  await report(
    page,
    "upload and preview",
    () => chooseFile(page, server.file("orders.csv", orders)),
    ".file",
    "200,000 rows",
  );
  await chooseFile(page, server.file("firms.csv", firms));
  await report(page, "run", () => button(page, "Look up 200,000 rows").click(), firstRow, "^1$");
  await report(
    page,
    "move the threshold",
    () => page.getByRole("slider").press("ArrowLeft"),
    "output",
    "89%",
  );
  await report(
    page,
    "jump to the last row",
    () => grid.press("End"),
    "[role=rowheader]",
    "200,000",
  );
  const gaps = await scrollFrames(page);
  console.log(
    `a frame of scrolling: median ${gaps[100]?.toFixed()} ms, p95 ${gaps[190]?.toFixed()} ms`,
  );
  await report(page, "sort", () => button(grid, "address").click(), firstRow, "^(?!1$)");
  await report(
    page,
    "filter by verdict",
    () => page.getByRole("radio", { name: /^Review/ }).check(),
    "[aria-rowindex='2'] .badge",
    "Review",
  );
  await page.getByRole("radio", { name: /^All/ }).check();
  await expect(grid).toHaveAttribute("aria-rowcount", "200001");
  await report(
    page,
    "search",
    () => page.getByRole("searchbox").fill("whimbrel"),
    ".grid + .help",
    "^(?!200,000)",
  );
  const start = performance.now();
  await saveDownload(page, "Download xlsx", join(server.folder, "saved.xlsx"));
  console.log(`download xlsx: ${Math.round(performance.now() - start)} ms`);
});
