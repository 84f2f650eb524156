import { defineText } from "../language/language";

export const useText = defineText(
  {
    navigation: "Areas",
    skip: "Skip to the content",
    otherLanguage: "한국어",
    toDark: "Dark",
    toLight: "Light",
    signOut: "Sign out",
    licences: "Licences",
    offline: "The server does not answer. Start akin again, and this page will carry on by itself.",
    needsToken: "This server needs a token",
    needsTokenHelp: "Its operator can give you one. It is kept only until you close this tab.",
    token: "Token",
    signIn: "Sign in",
  },
  {
    navigation: "메뉴",
    skip: "본문으로 건너뛰기",
    otherLanguage: "English",
    toDark: "어둡게",
    toLight: "밝게",
    signOut: "로그아웃",
    licences: "라이선스",
    offline: "서버가 응답하지 않습니다. akin을 다시 시작하면 이 화면은 자동으로 이어집니다.",
    needsToken: "토큰이 필요한 서버입니다",
    needsTokenHelp: "토큰은 서버 관리자에게 받을 수 있습니다. 이 탭을 닫으면 지워집니다.",
    token: "토큰",
    signIn: "로그인",
  },
);
