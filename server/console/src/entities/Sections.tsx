// The parts of an entity's page.

import { Merge } from "lucide-react";
import type { ReactNode } from "react";
import { Link as PageLink } from "wouter";
import { cellOf, summaryOf } from "../api/columns";
import type { Definition, Entity, Link, Row } from "../api/types";
import { useCommonText } from "../language/common";
import { Confidence } from "../ui/Comparison";
import { Button } from "../ui/Controls";
import { reviewer } from "../ui/Gates";
import { Card, Scroller } from "../ui/Layout";
import { RowSearch } from "../ui/RowSearch";
import { LinkPicture } from "./LinkPicture";
import { useText } from "./text";

const MOST_NEIGHBOURS = 20;

interface Props {
  index: string;
  definition: Definition;
  entity: Entity;
}

/** Without `onPick`, the rows cannot be ticked. */
export function Members(props: {
  definition: Definition;
  rows: Row[];
  picked?: string[];
  onPick?: (keys: string[]) => void;
}): ReactNode {
  const { definition, picked = [], onPick } = props;
  const text = useText();
  return (
    <Scroller label={text.members}>
      <table className="sheet">
        <thead>
          <tr>
            {onPick && <td className="tick" />}
            {definition.header.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.rows.map((row) => {
            const key = cellOf(row, definition.key);
            const isPicked = picked.includes(key);
            return (
              <tr key={key} className={isPicked ? "picked" : undefined}>
                {onPick && (
                  <td className="tick">
                    <input
                      type="checkbox"
                      aria-label={text.pick(key)}
                      checked={isPicked}
                      onChange={() =>
                        onPick(
                          isPicked ? picked.filter((other) => other !== key) : [...picked, key],
                        )
                      }
                    />
                  </td>
                )}
                {definition.header.map((name) => (
                  <td key={name}>{cellOf(row, name)}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scroller>
  );
}

export function Links(
  props: Props & { picked: string[]; onForget: (link: Link) => void },
): ReactNode {
  const { links } = props.entity;
  const text = useText();
  const common = useCommonText();
  const me = reviewer.use();
  if (links.length === 0) {
    return (
      <Card title={text.links}>
        <p className="help">{text.noLinks}</p>
      </Card>
    );
  }
  return (
    <Card title={text.links}>
      <LinkPicture entity={props.entity} definition={props.definition} picked={props.picked} />
      <details>
        <summary>{text.allLinks(links.length)}</summary>
        <Scroller label={text.links}>
          <table className="sheet">
            <thead>
              <tr>
                <th scope="col">{text.pair}</th>
                <th scope="col">{common.confidence}</th>
                <th scope="col">{text.decision}</th>
              </tr>
            </thead>
            <tbody>
              {links.map((link, i) => (
                <tr key={i}>
                  <td>{`${link.key} – ${link.other_key}`}</td>
                  <td>
                    <Confidence value={link.confidence} />
                  </td>
                  <td>
                    {link.decision && text.decidedBy(link.decision.type, link.decision.who ?? "")}{" "}
                    {link.decision?.who === me && (
                      <Button onClick={() => props.onForget(link)}>{text.forget}</Button>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      </details>
    </Card>
  );
}

export function Neighbours(props: Props & { onMerge: (entity: number) => void }): ReactNode {
  const { index, definition, entity, onMerge } = props;
  const text = useText();
  const oneForEach = [...new Map(entity.neighbours.map((other) => [other.entity, other])).values()];
  return (
    <Card title={text.similar}>
      {oneForEach.length > 0 && (
        <ul className="row-list">
          {oneForEach.slice(0, MOST_NEIGHBOURS).map((other) => (
            <li key={other.entity}>
              <PageLink to={`/entities/${index}/${other.entity}`}>
                {summaryOf(other.row, definition)}
                <small>{`${cellOf(other.row, definition.key)} · ${text.entity(other.entity)}`}</small>
              </PageLink>
              <Button icon={Merge} onClick={() => onMerge(other.entity)}>
                {text.merge}
              </Button>
            </li>
          ))}
        </ul>
      )}
      <RowSearch
        index={index}
        definition={definition}
        label={text.mergeOther}
        onPick={(other) => other.entity && other.entity !== entity.entity && onMerge(other.entity)}
      />
    </Card>
  );
}

export function History({ entity }: { entity: Entity }): ReactNode {
  const text = useText();
  return (
    <Card title={text.history}>
      <Scroller label={text.history}>
        <ol className="history">
          {entity.history.toReversed().map((event, i) => (
            <li key={i}>
              <small>{text.version(event.version)}</small> {text.events[event.type](event)}
            </li>
          ))}
        </ol>
      </Scroller>
    </Card>
  );
}
