import { ArrowLeft } from "lucide-react";
import { useId, type ReactNode } from "react";
import { Link } from "wouter";

export function Page(props: {
  title: string;
  lead?: ReactNode;
  back?: { to: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="page">
      <title>{`${props.title} · akin`}</title>
      <header className="page-head">
        <div>
          {props.back && (
            <Link className="back" to={props.back.to}>
              <ArrowLeft /> {props.back.label}
            </Link>
          )}
          <h1>{props.title}</h1>
          {props.lead && <p className="lead">{props.lead}</p>}
        </div>
        {props.actions && <div className="actions">{props.actions}</div>}
      </header>
      {props.children}
    </div>
  );
}

export function Card(props: {
  title: string;
  /** Its number in a series of steps. */
  step?: number;
  help?: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header className="card-head">
        {props.step && <span className="step">{props.step}</span>}
        <div>
          <h2 id={id}>{props.title}</h2>
          {props.help && <p className="help">{props.help}</p>}
        </div>
        {props.actions && <div className="actions">{props.actions}</div>}
      </header>
      {props.children}
    </section>
  );
}

/** For a table that may be wider or taller than its room. */
export function Scroller(props: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="scroller" role="region" aria-label={props.label} tabIndex={0}>
      {props.children}
    </div>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
