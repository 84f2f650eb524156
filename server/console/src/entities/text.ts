import type { EntityEvent } from "../api/types";
import { count, defineText, number } from "../language/language";

type Events = Record<EntityEvent["type"], (event: EntityEvent) => string>;

const ENGLISH_EVENTS: Events = {
  made: ({ key, entity }) => `Row ${key} started entity ${entity}.`,
  joined: ({ key, entity }) => `Row ${key} joined entity ${entity}.`,
  merged: (event) =>
    `Entity ${event.former_entity} was merged into ${event.entity}, with row ${event.key}.`,
  split: (event) =>
    `Row ${event.key} was split from entity ${event.former_entity} into ${event.entity}.`,
  moved: (event) => `Row ${event.key} moved from entity ${event.former_entity} to ${event.entity}.`,
  left: ({ key }) => `Row ${key} was removed.`,
  ended: ({ key }) => `Row ${key} was removed, and it was the last.`,
};

export const useText = defineText(
  {
    lead: "Rows that are the same thing, kept together under an id that lasts.",
    search: "Search by name, address…",
    keyOrId: "A row's key, or #entity",
    go: "Go",
    off: "This index does not keep entities",
    offHelp:
      "Rebuild it with “Keep entities”, and akin will group its rows and keep the groups current.",
    toIndex: "Go to the index",
    start: "Find an entity",
    startHelp: "Type any part of a row above. Typos, and Korean initials such as ㅎㅂ, are fine.",
    doubtful: "Worth a look",
    doubtfulHelp: "akin is least sure of the entities of these rows.",
    entity: (id: number) => `Entity ${id}`,
    merged: "The merged record: the best value of each column.",
    members: "Members",
    membersHelp: (shown: number, all: number) =>
      shown < all
        ? `The first ${number(shown)} of ${count(all, "row")}.`
        : `${count(all, "row")}. Tick those that do not belong.`,
    pick: (key: string) => `Row ${key} does not belong`,
    split: "Split off",
    splitTitle: (rows: number) => `Split off ${count(rows, "row")}?`,
    splitHelp: "This saves your decision that they differ from each of the other members.",
    links: "Links",
    picture: "A picture of the links, which are also listed below it",
    legend: {
      member: "Member",
      outside: "Other entity",
      same: "Decided: same",
      different: "Decided: different",
    },
    pictureClipped: (rows: number) => `The picture has the first ${number(rows)} rows.`,
    noLinks: "No other row is like this one.",
    allLinks: (links: number) => count(links, "link"),
    pair: "Rows",
    decision: "Decision",
    decidedBy: (type: string, who: string) =>
      `${type === "same" ? "Same" : "Different"}, by ${who}`,
    forget: "Take back",
    similar: "Similar rows in other entities",
    merge: "Merge",
    mergeOther: "Search for another entity to merge with",
    mergeTitle: "Merge these two entities?",
    mergeHelp: "This saves your decision that they are the same thing. The older id stays.",
    history: "History",
    version: (version: number) => `Version ${number(version)}`,
    events: ENGLISH_EVENTS,
    changed: {
      split: "The rows were split off.",
      merge: "The entities were merged.",
      forget: "The decision was taken back.",
    },
  },
  {
    lead: "같은 대상을 가리키는 행을 한데 묶고, 바뀌지 않는 번호를 붙입니다.",
    search: "이름, 주소 등으로 검색",
    keyOrId: "행의 키 또는 #엔티티 번호",
    go: "이동",
    off: "엔티티를 관리하지 않는 인덱스입니다",
    offHelp: "‘엔티티 관리’를 켜고 다시 만들면 akin이 행을 묶어 항상 최신으로 유지합니다.",
    toIndex: "인덱스로 이동",
    start: "엔티티를 찾아보세요",
    startHelp: "위 칸에 행의 일부를 입력하세요. 오타가 있거나 ㅎㅂ처럼 초성만 넣어도 찾습니다.",
    doubtful: "살펴볼 만한 행",
    doubtfulHelp: "어느 엔티티에 속하는지 가장 불확실한 행입니다.",
    entity: (id) => `엔티티 ${id}`,
    merged: "열마다 가장 알맞은 값을 고른 통합 레코드입니다.",
    members: "구성 행",
    membersHelp: (shown, all) =>
      shown < all
        ? `${number(all)}행 중 처음 ${number(shown)}행입니다.`
        : `${number(all)}행. 잘못 묶인 행을 선택하세요.`,
    pick: (key) => `행 ${key} 선택`,
    split: "분리",
    splitTitle: (rows) => `${number(rows)}행을 분리할까요?`,
    splitHelp: "선택한 행이 나머지 모든 행과 다르다는 결정을 저장합니다.",
    links: "연결",
    picture: "연결 그림. 같은 내용이 아래 목록에 있습니다",
    legend: {
      member: "구성 행",
      outside: "다른 엔티티",
      same: "같음으로 결정",
      different: "다름으로 결정",
    },
    pictureClipped: (rows) => `그림에는 처음 ${number(rows)}행만 나옵니다.`,
    noLinks: "비슷한 행이 없습니다.",
    allLinks: (links) => `연결 ${number(links)}개`,
    pair: "행",
    decision: "결정",
    decidedBy: (type, who) => `${type === "same" ? "같음" : "다름"} (${who})`,
    forget: "결정 취소",
    similar: "다른 엔티티의 비슷한 행",
    merge: "병합",
    mergeOther: "병합할 다른 엔티티 검색",
    mergeTitle: "두 엔티티를 병합할까요?",
    mergeHelp: "둘이 같은 대상이라는 결정을 저장합니다. 번호는 더 오래된 쪽이 남습니다.",
    history: "변경 이력",
    version: (version) => `버전 ${number(version)}`,
    events: {
      made: ({ key, entity }) => `행 ${key}: 엔티티 ${entity} 생성`,
      joined: ({ key, entity }) => `행 ${key}: 엔티티 ${entity}에 추가`,
      merged: (event) => `행 ${event.key}: 엔티티 ${event.former_entity} → ${event.entity} 병합`,
      split: (event) => `행 ${event.key}: 엔티티 ${event.former_entity} → ${event.entity} 분리`,
      moved: (event) => `행 ${event.key}: 엔티티 ${event.former_entity} → ${event.entity} 이동`,
      left: ({ key }) => `행 ${key}: 삭제`,
      ended: ({ key }) => `행 ${key}: 삭제 (마지막 행)`,
    },
    changed: { split: "분리했습니다.", merge: "병합했습니다.", forget: "결정을 취소했습니다." },
  },
);
