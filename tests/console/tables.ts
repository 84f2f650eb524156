// Invented tables.

export const MARKUP = `<img src=x onerror="document.title='ran'"><b>Bold</b> & Sons`;

export function csv(rows: (string | number)[][]): string {
  return (
    rows
      .map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(","))
      .join("\n") + "\n"
  );
}

export const CUSTOMER_ROWS = [
  ["id", "name", "address"],
  ["1", "Kestrel Bookbinding Ltd", "14 Larkspur Road, Leeds"],
  ["2", "KESTREL BOOKBINDING", "14 Larkspur Rd Leeds"],
  ["3", "Kestral Book Binding Ltd", "14 Larkspur Road, Leeds"],
  ["4", "Wharfside Dental", "37 Chandlers Wharf, Bristol"],
  ["5", "Heron Tools", "8 Mill Lane, York"],
  ["6", "Osprey Catering", "120 Station Road, Derby"],
  ["7", "Plover Freight", "3 Dock Street, Hull"],
  ["8", "한빛상사", "서울특별시 강남구 테헤란로 152"],
  ["9", MARKUP, "1 Script Street, Bath"],
];
export const CUSTOMERS = csv(CUSTOMER_ROWS);

/** Sure matches, doubtful ones, and one with no answer. */
export const ORDERS = csv([
  ["order", "name", "address"],
  ["A1", "Wharfside Dental", "37 Chandlers Wharf, Bristol"],
  ["A2", "heron tols", "8 Mill Ln York"],
  ["A3", "Osprey", "Derby"],
  ["A4", "Plover Freight", "5 Dock Street, Hull"],
  ["A5", "Zzyzx Quarry", "999 Nowhere Drive, Perth"],
  ["=1+1", MARKUP, "1 Script Street, Bath"],
  ["A7", "Herron Tool Hire", "Mill Lane"],
]);

/** "상호,주소\n한빛상사,서울 강남구 테헤란로 152\n똠방각하,부산\n" in code page 949. Only that has 똠. */
export const KOREAN_CP949 = Buffer.from(
  "bbf3c8a32cc1d6bcd20ac7d1bafbbbf3bbe72cbcadbfef20b0adb3b2b1b820c5d7c7ecb6f5b7ce203135320a8c63b9e6b0a2c7cf2cbacebbea0a",
  "hex",
);

/** The same numbers from the same seed. */
function random(seed: number): (below: number) => number {
  return (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
}

function wordsOf(text: string): string[] {
  return text.split(" ");
}

const BIRDS = wordsOf(
  "Avocet Bittern Brambling Bunting Chough Curlew Dipper Dunlin Egret Eider Fulmar Gannet Godwit Grebe Harrier " +
    "Hobby Jackdaw Kittiwake Lapwing Linnet Merlin Nightjar Oriole Petrel Pintail Pipit Puffin Redstart Sanderling " +
    "Siskin Skylark Starling Teal Turnstone Wagtail Waxwing Wheatear Whimbrel Wigeon Wren",
);
const TRADES = wordsOf(
  "Bakery Brewing Ceramics Cycles Dairy Dental Engineering Flooring Florists Freight Glazing Joinery Lighting " +
    "Optics Printing Roofing Software Textiles Timber Veterinary",
);
const PLACES = wordsOf(
  "Abbey Alder Beacon Birch Canal Castle Chapel Clover Forge Granary Hazel Juniper Maple Orchard Priory Quarry Rowan Willow",
);
const TOWNS = wordsOf("Bath Bristol Cardiff Derby Dundee Exeter Leeds Norwich Oxford York");

/** `count` firms, and `orders` inputs that mean one of them, with slips, or none of them. */
export function inventFirms(count: number, orders: number): { firms: string; orders: string } {
  const next = random(7);
  const pick = (words: string[]): string => words[next(words.length)] ?? "";
  const firm = (): [string, string] => [
    `${pick(BIRDS)} ${next(3) ? "" : `${pick(PLACES)} `}${pick(TRADES)}${next(2) ? " Ltd" : ""}`,
    `${1 + next(180)} ${pick(PLACES)} ${pick(["Road", "Street", "Lane"])}, ${pick(TOWNS)}`,
  ];
  const slip = (text: string): string => {
    const at = 2 + next(text.length - 3);
    return text.slice(0, at) + text.slice(at + 1);
  };
  const firms = Array.from({ length: count }, firm);
  const typed = Array.from({ length: orders }, (_, i) => {
    const [name, address] = next(12) ? (firms[next(count)] ?? firm()) : firm();
    const names = [name, name.toUpperCase(), slip(name), slip(slip(name)), name.replace(/ .*/, "")];
    const addresses = [
      address,
      address.replace("Road,", "Rd").replace("Street,", "St"),
      slip(address),
      address.replace(/^\d+ /, ""),
      address.replace(/.*, /, ""),
    ];
    return [10_001 + i, pick(names), pick(addresses)];
  });
  return {
    firms: csv([["id", "name", "address"], ...firms.map((row, i) => [i + 1, ...row])]),
    orders: csv([["order", "name", "address"], ...typed]),
  };
}
