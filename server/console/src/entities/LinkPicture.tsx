import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { useMemo, type ReactNode } from "react";
import { cellOf, summaryOf } from "../api/columns";
import type { Definition, Entity, Link } from "../api/types";
import { percent } from "../language/language";
import { useText } from "./text";

const MOST_NODES = 40;
/** With more links than this, their labels would hide each other. */
const MOST_LABELLED = 16;
const MARGIN = 44;

interface Node {
  key: string;
  summary: string;
  isMember: boolean;
  x?: number;
  y?: number;
}

interface Edge {
  source: Node;
  target: Node;
  link: Link;
}

/** The surer a link, the shorter it is drawn. */
function arrange(entity: Entity, definition: Definition): { nodes: Node[]; edges: Edge[] } {
  const nodes = [...entity.rows, ...entity.neighbours.map(({ row }) => row)]
    .slice(0, MOST_NODES)
    .map((row, i): Node => ({
      key: cellOf(row, definition.key),
      summary: summaryOf(row, definition),
      isMember: i < entity.rows.length,
    }));
  const byKey = new Map(nodes.map((node) => [node.key, node]));
  const edges = entity.links.flatMap((link) => {
    const [source, target] = [byKey.get(link.key), byKey.get(link.other_key)];
    return source && target ? [{ source, target, link }] : [];
  });
  forceSimulation(nodes)
    .force(
      "links",
      forceLink(edges).distance(({ link }) => 190 - 50 * link.confidence),
    )
    .force("apart", forceManyBody().strength(-420))
    .force("room", forceCollide(34))
    .force("x", forceX().strength(0.03))
    .force("y", forceY().strength(0.14))
    .stop()
    .tick(300);
  return { nodes, edges };
}

function extent(values: number[], least: number): [start: number, size: number] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const size = Math.max(high - low + 2 * MARGIN, least);
  return [(low + high - size) / 2, size];
}

export function LinkPicture(props: {
  entity: Entity;
  definition: Definition;
  picked: string[];
}): ReactNode {
  const { entity, definition } = props;
  const text = useText();
  const { nodes, edges } = useMemo(() => arrange(entity, definition), [entity, definition]);
  const [left, width] = extent(
    nodes.map(({ x = 0 }) => x),
    380,
  );
  const [top, height] = extent(
    nodes.map(({ y = 0 }) => y),
    200,
  );
  return (
    <figure className="link-picture">
      <svg role="img" aria-label={text.picture} viewBox={`${left} ${top} ${width} ${height}`}>
        {edges.map(({ source: { x = 0, y = 0, isMember }, target, link }, i) => (
          <g
            key={i}
            className={link.decision?.type ?? (isMember && target.isMember ? "member" : "outside")}
          >
            <line x1={x} y1={y} x2={target.x} y2={target.y} strokeWidth={1 + 2 * link.confidence} />
          </g>
        ))}
        {edges.length <= MOST_LABELLED &&
          edges.map(({ source: { x = 0, y = 0 }, target, link }, i) => (
            // Off the middle, where the diagonals of a square would meet.
            <text
              key={i}
              x={0.58 * x + 0.42 * (target.x ?? 0)}
              y={0.58 * y + 0.42 * (target.y ?? 0)}
            >
              {percent(link.confidence)}
            </text>
          ))}
        {nodes.map(({ key, summary, isMember, x, y }) => (
          <g
            key={key}
            className={`node ${isMember ? "member" : "outside"} ${props.picked.includes(key) ? "picked" : ""}`}
            transform={`translate(${x ?? 0} ${y ?? 0})`}
          >
            <title>{`${key}: ${summary}`}</title>
            <rect x={-30} y={-14} width={60} height={28} rx={14} />
            <text>{key.length > 7 ? `…${key.slice(-6)}` : key}</text>
          </g>
        ))}
      </svg>
      <figcaption>
        {Object.entries(text.legend).map(([name, label]) => (
          <span key={name} className={name}>
            {label}
          </span>
        ))}
        {entity.rows.length + entity.neighbours.length > MOST_NODES &&
          text.pictureClipped(MOST_NODES)}
      </figcaption>
    </figure>
  );
}
