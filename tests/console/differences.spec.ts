import { expect, test } from "@playwright/test";
import { differences } from "../../server/console/src/ui/differences";

function marked(left: string, right: string): string[] {
  return differences(left, right).map((side) =>
    side.map(({ text, differs }) => (differs ? `[${text}]` : text)).join(""),
  );
}

test("differences are marked by letters in like words, and otherwise whole", () => {
  expect(marked("Kestral Book Binding Ltd", "KESTREL BOOKBINDING")).toEqual([
    "Kestr[a]l Book Binding [Ltd]",
    "KESTR[E]L BOOKBINDING",
  ]);
  expect(marked("서울 테헤란로 152", "서울특별시 테헤란로 153")).toEqual([
    "서울 테헤란로 [152]",
    "서울[특별시] 테헤란로 [153]",
  ]);
  expect(marked("Heron Tools", "Heron Bakery")).toEqual(["Heron [Tools]", "Heron [Bakery]"]);
  expect(marked("a-".repeat(500), "b+".repeat(500)).map((text) => text.length)).toEqual([
    1002, 1002,
  ]);
});
