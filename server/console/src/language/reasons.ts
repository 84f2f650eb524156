// The server gives its reasons in English (index/search/reasons.cc). This puts them in Korean. One
// that it does not know stays as it is.

import { language } from "./language";

const PARTS: [one: string, korean: string, several?: string][] = [
  ["title", "호칭"],
  ["given name", "이름"],
  ["middle name", "중간 이름"],
  ["family name", "성"],
  ["generation", "세대 표기"],
  ["name", "명칭"],
  ["legal form", "법인 형태"],
  ["province", "시·도"],
  ["district", "시·군·구"],
  ["town", "도시·읍·면"],
  ["ward", "동·구"],
  ["village", "리"],
  ["quarter", "구역"],
  ["type of road", "도로 종류", "types of road"],
  ["road", "도로명"],
  ["direction", "방위"],
  ["side road", "길 번호"],
  ["house number", "건물 번호"],
  ["lot number", "지번"],
  ["block", "건물 동"],
  ["floor", "층"],
  ["flat", "호수"],
  ["postcode", "우편번호"],
  ["telephone number", "전화번호"],
  ["e-mail address", "이메일 주소", "e-mail addresses"],
  ["date", "날짜"],
  ["year", "연도"],
  ["code", "코드"],
  ["amount", "수치"],
  ["place", "위치"],
  ["model code", "모델 번호"],
  ["size", "규격"],
  ["variant", "제품 종류"],
  ["word", "구별되는 단어", "distinguishing words"],
  ["number", "번호"],
];

const KOREAN_PARTS = new Map(
  PARTS.flatMap(([one, korean, several]) => [
    [one, korean],
    [several ?? `${one}s`, korean],
  ]),
);
const PART = `(?<part>${[...KOREAN_PARTS.keys()].join("|")})`;

/** In the Korean, @ stands for the part as the subject of the sentence. */
const SENTENCES = (
  [
    [`same ${PART}: (?<a>.*)`, "@ 같습니다: $<a>"],
    [`${PART} differ: (?<a>.*)`, "@ 다릅니다: $<a>"],
    [`${PART} are alike: (?<a>.*)`, "@ 비슷합니다: $<a>"],
    [`one ${PART} is longer: (?<a>.*)`, "한쪽 @ 더 깁니다: $<a>"],
    [`only the (?:row|input) has the ${PART} (?<a>.*)`, "@ 한쪽에만 있습니다: $<a>"],
    ["(?<a>.*) is a nickname of (?<b>.*)", "$<b>의 애칭입니다: $<a>"],
    ["(?<a>.*) is the initials of (?<b>.*)", "$<b>의 약자입니다: $<a>"],
    ["(?<a>.*) sounds like (?<b>.*)", "발음이 비슷합니다: $<a>, $<b>"],
    ["(?<a>.*) is another spelling of (?<b>.*)", "표기만 다릅니다: $<a>, $<b>"],
    ["(?<a>.*) is another name for (?<b>.*)", "같은 것을 가리킵니다: $<a>, $<b>"],
    ["a person decided it", "사람이 직접 결정했습니다"],
    ["another input may mean this row", "다른 입력이 이 행을 가리킬 수도 있습니다"],
    ["an exact column differs", "정확히 일치해야 하는 열의 값이 다릅니다"],
  ] as const
).map(([english, korean]) => ({ pattern: new RegExp(`^${english}$`, "s"), korean }));

/** The particle depends on whether the last syllable ends in a consonant. */
function asSubject(noun: string): string {
  const endsInVowel = (noun.charCodeAt(noun.length - 1) - "가".charCodeAt(0)) % 28 === 0;
  return noun + (endsInVowel ? "가" : "이");
}

function inKorean(reason: string): string {
  const sentence = SENTENCES.find(({ pattern }) => pattern.test(reason));
  if (!sentence) return reason;
  const part = KOREAN_PARTS.get(sentence.pattern.exec(reason)?.groups?.part ?? "") ?? "";
  return reason.replace(sentence.pattern, sentence.korean.replace("@", asSubject(part)));
}

/** Of two rows of an index, neither is "the input". */
function inEnglish(reason: string): string {
  return reason.replace(/^only the (row|input) has/, "only one side has");
}

export function useReason(): (reason: string) => string {
  return language.use() === "ko" ? inKorean : inEnglish;
}

/** Which way a reason points, as far as its words say. */
export function leaningOf(reason: string): "for" | "against" | "neither" {
  if (/^[a-z -]+ differs?(:|$)/.test(reason)) return "against";
  return /^(only|one) /.test(reason) ? "neither" : "for";
}
