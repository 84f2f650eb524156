import { stored } from "../stored";

export type Language = "en" | "ko";

export const language = stored<Language>(
  "language",
  navigator.language.startsWith("ko") ? "ko" : "en",
);

/** Gives a hook for the texts of one area. The compiler holds the Korean to the English. */
export function defineText<T>(english: T, korean: NoInfer<T>): () => T {
  return function useText() {
    return language.use() === "ko" ? korean : english;
  };
}

// Korean writes numbers as English does.
const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export function number(value: number): string {
  return grouped.format(value);
}

/** "1 row", "1,200 rows". */
export function count(value: number, one: string, several = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : several}`;
}

/** Rounded down, so that 100% means sure, and 89.99% does not seem to reach 90%. */
export function percent(share: number): string {
  return `${number(Math.floor(share * 1000 + 1e-6) / 10)}%`;
}

export function fileSize(bytes: number): string {
  return bytes < 2 ** 20
    ? `${number(Math.ceil(bytes / 1024))} KB`
    : `${number(bytes / 2 ** 20)} MB`;
}

export function duration(seconds: number, inLanguage: Language): string {
  const [unit, size] =
    seconds < 120 ? ["second", 1] : seconds < 7200 ? ["minute", 60] : ["hour", 3600];
  const style = { style: "unit", unit, maximumFractionDigits: 1 } as const;
  return new Intl.NumberFormat(inLanguage, style).format(seconds / size);
}
