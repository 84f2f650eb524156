// What stands in for content that is missing, late or failed. Each says what to do next.

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleCheck, Info, LoaderCircle, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useCommonText } from "../language/common";
import { useErrorText } from "../language/errors";

const NOTICE_ICONS = { info: Info, good: CircleCheck, bad: TriangleAlert };

export function Notice(props: {
  tone?: keyof typeof NOTICE_ICONS;
  children: ReactNode;
  actions?: ReactNode;
}): ReactNode {
  const { tone = "info" } = props;
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <p>{props.children}</p>
      {props.actions}
    </div>
  );
}

/** Shows nothing if there is no error. */
export function Failure(props: {
  error: Error | null | undefined;
  retry?: () => unknown;
  actions?: ReactNode;
}): ReactNode {
  const common = useCommonText();
  const errorText = useErrorText();
  const retry = props.retry && <button onClick={() => props.retry?.()}>{common.tryAgain}</button>;
  return (
    props.error && (
      <Notice tone="bad" actions={props.actions ?? retry}>
        {errorText(props.error)}
      </Notice>
    )
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

export function Loading({ label }: { label?: string }): ReactNode {
  const common = useCommonText();
  return (
    <p className="loading" role="status">
      <Spinner /> {label ?? common.loading}
    </p>
  );
}

export function Empty(props: {
  icon: LucideIcon;
  title: string;
  help: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="card empty">
      <span className="emblem">
        <props.icon />
      </span>
      <h2>{props.title}</h2>
      <p>{props.help}</p>
      {props.children}
    </div>
  );
}

/** What was loaded stays on the screen, below any later failure to load it again. */
export function Loaded<T>(props: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  const { data, error, refetch } = props.query;
  return (
    <>
      <Failure error={error} retry={refetch} />
      {data === undefined ? !error && <Loading /> : props.children(data)}
    </>
  );
}
