// The server words its messages for the command line, and in English. This rewords the common ones
// for the console, in both languages. Any other is shown as it is.

import { codeOf } from "../api/request";
import { MOST_UPLOAD_MIB } from "../api/workspace";
import { language, type Language } from "./language";

type Wording = Record<Language, string>;

const BY_CODE: Record<string, Wording | undefined> = {
  OFFLINE: {
    en: "The server does not answer. Check that akin is still running, and try again.",
    ko: "서버가 응답하지 않습니다. akin이 실행 중인지 확인한 뒤 다시 시도하세요.",
  },
  TOO_LARGE: {
    en: `The file is too large. The console takes up to ${MOST_UPLOAD_MIB} MB: split the file, or use the akin command.`,
    ko: `파일이 너무 큽니다. 콘솔에는 ${MOST_UPLOAD_MIB} MB까지 올릴 수 있으니 파일을 나누거나 akin 명령을 사용하세요.`,
  },
  UNAUTHENTICATED: {
    en: "The server does not know this token. Ask its operator for a current one.",
    ko: "서버에 등록되지 않은 토큰입니다. 서버 관리자에게 새 토큰을 요청하세요.",
  },
};

const WRONG_ENCODING = /^(.*):(\d+): (?:the text is not|this is not \S+ text).*/s;

/** An English wording of "$&" keeps the server's own. */
const BY_MESSAGE: [pattern: RegExp, en: string, ko: string][] = [
  [
    WRONG_ENCODING,
    "Line $2 of $1 cannot be read in this encoding. Choose the one that it was saved in.",
    "$1의 $2번째 줄을 이 인코딩으로는 읽을 수 없습니다. 파일을 저장할 때 쓴 인코딩을 골라 주세요.",
  ],
  [
    /^the (?:file|result) is no longer on the server.*/s,
    "This is no longer on the server, which keeps files for 8 hours and until it stops. Choose your file again.",
    "서버에 더 이상 남아 있지 않습니다. 파일은 8시간 동안 쓰지 않거나 서버가 멈추면 지워집니다. 파일을 다시 선택하세요.",
  ],
  [
    /^the console is full.*/s,
    "$&",
    "콘솔의 저장 공간이 가득 찼습니다. 쓰지 않는 파일을 지우거나 akin 명령을 사용하세요.",
  ],
  [
    /^(.*): akin (?:does not take this kind|packs and unpacks only|has no tables of this format).*/s,
    "akin cannot read $1. Save it as Excel Workbook (.xlsx) or CSV, and choose that.",
    "읽을 수 없는 형식입니다: $1. Excel 통합 문서(.xlsx)나 CSV로 저장한 뒤 다시 선택하세요.",
  ],
  [
    /^(.*): this is not an xlsx workbook.*/s,
    "$&",
    "$1: xlsx 파일이 아니거나, 손상되었거나, 암호가 걸려 있습니다. 암호 없이 .xlsx로 다시 저장하세요.",
  ],
  [
    /^(.*) is empty\. Its first row.*/s,
    "$1 is empty. Choose a file whose first row names the columns.",
    "$1에 내용이 없습니다. 첫 행에 열 이름이 있는 파일을 선택하세요.",
  ],
  [
    /^(.*):(\d+): two columns are named (".*?")\. Rename.*/s,
    "Two columns of $1 are named $3. Rename one, or say that the file has no header.",
    "$1에 이름이 $3인 열이 두 개 있습니다. 하나의 이름을 바꾸거나 ‘머리글 없음’을 선택하세요.",
  ],
  [
    /^(.*):(\d+): the row has (\d+) values but the header has (\d+)\..*/s,
    "Line $2 of $1 has $3 values, but the header has $4. Check the separator and the lines to skip, or mend the line.",
    "$1의 $2번째 줄에는 값이 $3개인데 머리글에는 $4개입니다. 구분 기호와 건너뛸 줄 수를 확인하거나 그 줄을 고쳐 주세요.",
  ],
  [
    /^(.*) has no column (".*?")\..*/s,
    "$1 has no column $2. Choose the columns again.",
    "$1에 $2 열이 없습니다. 열을 다시 선택하세요.",
  ],
  [
    /^(.*): the key (".*") is blank.*/s,
    "$&",
    "$1: 키 열 $2의 값이 비어 있습니다. 모든 행에 키를 넣어 주세요.",
  ],
  [
    /^(.*): the key (".*") is a duplicate of that at (.*?)\. Remove.*/s,
    "$&",
    "$1: 키 열 $2의 값이 $3에도 있습니다. 한 행을 지우거나, 값이 겹치지 않는 열을 키로 고르세요.",
  ],
  [
    /^there is no index (".*?")\..*/s,
    "There is no index $1. Check the name.",
    "$1 인덱스가 없습니다. 이름을 확인하세요.",
  ],
  [
    /^the index (".*") already exists.*/s,
    "The index $1 already exists. Give another name.",
    "$1 인덱스가 이미 있습니다. 다른 이름을 입력하세요.",
  ],
  [
    /^the new reference table has (no|[\d,]+) rows?, and the index has ([\d,]+).*/s,
    "The file has $1 rows, and the index has $2, so it may be cut off. If it is whole, choose “Take it even if it is much smaller”.",
    "파일의 행이 인덱스($2행)보다 훨씬 적어, 잘린 파일일 수 있습니다. 온전한 파일이라면 ‘행이 크게 줄어도 반영’을 선택하세요.",
  ],
  [
    /^(.*) is too large for the console, which takes (\S+) rows.*/s,
    "$&",
    "$1: 콘솔에서는 $2행까지만 다룰 수 있습니다. 파일을 나누거나 akin 명령을 사용하세요.",
  ],
  [
    /^input row \d+: (?:it contradicts what was decided|another person decided this): (.*?\))\.(?: To change.*)?$/s,
    "Not saved, because it goes against an earlier decision: $1. Only whoever made a decision can take it back.",
    "앞서 내린 결정과 어긋나서 저장하지 않았습니다: $1. 결정은 내린 사람만 취소할 수 있습니다.",
  ],
  [
    /^(?:input row \d+: )?no row of the index has the .* (".*")\..*/s,
    "No row has the key $1. Check it, or search for the row.",
    "키가 $1인 행이 없습니다. 키를 확인하거나 검색해 보세요.",
  ],
  [
    /^the file is damaged, or is not a backup.*/s,
    "$&",
    "손상되었거나 akin 인덱스의 백업이 아닌 파일입니다. 다른 백업을 선택하세요.",
  ],
  [
    /^this token is for .*/s,
    "$&",
    "이 토큰에는 권한이 없습니다. 서버 관리자에게 권한이 더 높은 토큰을 요청하세요.",
  ],
  [
    /^this server has no tokens.*/s,
    "$&",
    "이 서버는 실행한 사용자만 쓸 수 있습니다. 함께 쓰려면 토큰을 설정해 다시 시작하세요.",
  ],
  [/^the server is (?:busy|still).*/s, "$&", "서버가 바쁩니다. 잠시 뒤에 다시 시도하세요."],
];

/** How the server quotes a decision inside a message. */
const QUOTED_DECISIONS: [pattern: RegExp, ko: string][] = [
  [/("[^"]*") and ("[^"]*") are the same \(/g, "행 $1, $2 같음 ("],
  [/("[^"]*") and ("[^"]*") are different \(/g, "행 $1, $2 다름 ("],
  [/this input means ("[^"]*") \(/g, "입력과 행 $1 같음 ("],
  [/this input does not mean ("[^"]*") \(/g, "입력과 행 $1 다름 ("],
];

export function isWrongEncoding(error: Error): boolean {
  return WRONG_ENCODING.test(error.message);
}

export function useErrorText(): (error: Error) => string {
  const chosen = language.use();
  return (error) => {
    const general = BY_CODE[codeOf(error) ?? ""];
    if (general) return general[chosen];
    const [pattern, en, ko] = BY_MESSAGE.find(([known]) => known.test(error.message)) ?? [];
    const text = pattern ? error.message.replace(pattern, { en, ko }[chosen] ?? "") : error.message;
    if (pattern && chosen === "ko") {
      return QUOTED_DECISIONS.reduce((whole, [quote, ko]) => whole.replace(quote, ko), text);
    }
    // A message may start with a file's name, which keeps its case.
    return text.replace(/^(the|this|there|an?|no|give|cannot) /, (word) =>
      word.replace(/./, (letter) => letter.toUpperCase()),
    );
  };
}
