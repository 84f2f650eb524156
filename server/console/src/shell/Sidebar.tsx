import {
  Database,
  Languages,
  ListChecks,
  LogOut,
  Moon,
  Network,
  Sparkles,
  Sun,
} from "lucide-react";
import { useLayoutEffect, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { changeToken } from "../api/cache";
import { token } from "../api/request";
import { useMe } from "../api/service";
import { useCommonText } from "../language/common";
import { language } from "../language/language";
import { stored } from "../stored";
import { Button } from "../ui/Controls";
import { useText } from "./text";

const AREAS = [
  ["cleanse", Sparkles],
  ["review", ListChecks],
  ["entities", Network],
  ["indexes", Database],
] as const;

const darkMode = stored("dark", matchMedia("(prefers-color-scheme: dark)").matches);

export function Sidebar(): ReactNode {
  const text = useText();
  const common = useCommonText();
  const [location] = useLocation();
  const version = useMe().data?.version;
  const dark = darkMode.use();
  const chosen = language.use();
  const signedIn = token.use() !== "" && version !== undefined;

  useLayoutEffect(() => {
    document.documentElement.lang = chosen;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
  }, [chosen, dark]);

  return (
    <aside className="sidebar">
      <div className="brand">
        <img src="icon.svg" alt="" /> akin
      </div>
      <nav aria-label={text.navigation}>
        {AREAS.map(([area, Icon]) => (
          <Link
            key={area}
            to={`/${area}`}
            aria-current={location.startsWith(`/${area}`) ? "page" : undefined}
          >
            <Icon /> {common.areas[area]}
          </Link>
        ))}
      </nav>
      <div className="settings">
        <Button icon={Languages} onClick={() => language.set(chosen === "ko" ? "en" : "ko")}>
          {text.otherLanguage}
        </Button>
        <Button icon={dark ? Sun : Moon} onClick={() => darkMode.set(!dark)}>
          {dark ? text.toLight : text.toDark}
        </Button>
        {signedIn && (
          <Button icon={LogOut} onClick={() => changeToken("")}>
            {text.signOut}
          </Button>
        )}
      </div>
      <small className="about">
        {version && `${version} · `}
        <a href="licences.txt">{text.licences}</a>
      </small>
    </aside>
  );
}
