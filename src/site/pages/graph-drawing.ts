import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { parseUrl } from '../../base/names.js';
import { type Html, html } from '../../render/html/markup.js';
import { clipped } from '../../render/shown.js';
import type { FederationLink } from '../federation.js';
import { neighboursOf } from '../graph.js';
import { type LinkState, sum } from '../summary.js';
import type { Fill } from './figures.js';

interface GraphNode {
  name: string;
  /** Not set for a target that is no publisher. */
  fill?: Fill;
  /** Its page, if it has one. */
  href?: string;
}

interface Placed extends GraphNode {
  x: number;
  y: number;
  radius: number;
  /** The other end of each of its links. */
  neighbours: string[];
}

export interface Frame {
  width: number;
  height: number;
}

type Box = [left: number, top: number, right: number, bottom: number];

const MARGIN = { x: 36, y: 28 };
const LABEL = { characters: 28, characterWidth: 7, height: 14, most: 14 };

/** d3-force starts from a fixed spiral and has a seeded generator, so one graph always gives one picture. */
function place(nodes: GraphNode[], links: FederationLink[], { width, height }: Frame): Placed[] {
  const isTall = height > width;
  const base = nodes.length > 60 ? 2.5 : 5;
  const linked = neighboursOf(links, 'both');
  const placed = nodes.map((node) => {
    const neighbours = linked.get(node.name) ?? [];
    return { ...node, neighbours, radius: base + Math.min(6, Math.sqrt(neighbours.length) * 0.8) } as Placed;
  });
  const springs = forceLink<Placed, { source: string; target: string }>(
    links.map(({ from, to }) => ({ source: from, target: to })),
  ).id(({ name }) => name);
  forceSimulation(placed)
    .force('link', springs.distance(40))
    .force('charge', forceManyBody().strength(-110))
    .force('collide', forceCollide(12))
    .force('x', forceX().strength(isTall ? 0.09 : 0.03))
    .force('y', forceY().strength(isTall ? 0.02 : 0.07))
    .stop()
    .tick(300);
  for (const [axis, size] of [['x', width] as const, ['y', height] as const]) {
    const values = placed.map((node) => node[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const scale = Math.min(3, (size - 2 * MARGIN[axis]) / (most - least));
    for (const node of placed) node[axis] = size / 2 + (node[axis] - (least + most) / 2) * scale;
  }
  return placed;
}

const round = (value: number): string => value.toFixed(1);

function edge(from: Placed, to: Placed, state: LinkState): Html {
  const hasArrow = state !== 'mutual';
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const short = (back: number, side = 0): string =>
    `${round(to.x - dx * (to.radius + back) - dy * side)} ${round(to.y - dy * (to.radius + back) + dx * side)}`;
  const size = Math.min(7, to.radius + 1);
  return html`<g class="link-${state}"><path d="M${round(from.x)} ${round(from.y)}L${short(hasArrow ? size : 0)}"/>
    ${hasArrow && html`<polygon points="${short(1)} ${short(size + 1, size / 2.2)} ${short(size + 1, -size / 2.2)}"/>`}</g>`;
}

/** The best connected get a name first, on the side away from their links if that is free. */
function labels(placed: Placed[], { width }: Frame): Html[] {
  const boxOf = ({ x, y, radius }: Placed): Box => [x - radius, y - radius, x + radius, y + radius];
  const taken = placed.length <= 30 ? placed.map(boxOf) : [];
  const isFree = ([left, top, right, bottom]: Box): boolean =>
    taken.every((box) => right < box[0] || left > box[2] || bottom < box[1] || top > box[3]);
  const ranked = placed.toSorted((a, b) => b.neighbours.length - a.neighbours.length);
  return ranked.slice(0, placed.length <= 30 ? undefined : LABEL.most).flatMap(({ name, neighbours, x, y, radius }) => {
    const text = clipped(parseUrl(name)?.host ?? name, LABEL.characters);
    const half = (text.length * LABEL.characterWidth) / 2;
    const centre = Math.min(Math.max(x, half), width - half);
    const pull = sum(placed.filter((other) => neighbours.includes(other.name)).map((other) => Math.sign(other.y - y)));
    const [above, below] = [y - radius - 2 - LABEL.height, y + radius + 2];
    const box = (pull < 0 ? [below, above] : [above, below])
      .map((top): Box => [centre - half, top, centre + half, top + LABEL.height])
      .find(isFree);
    if (!box) return [];
    taken.push(box);
    return html`<text x="${round(centre)}" y="${round(box[3] - 3)}">${text}</text>`;
  });
}

/** Every link must join two of the nodes. */
export function drawGraph(description: string, nodes: GraphNode[], links: FederationLink[], frame: Frame): Html {
  const placed = place(nodes, links, frame);
  const byName = new Map(placed.map((node) => [node.name, node]));
  const edges = links.map(({ from, to, state }) => edge(byName.get(from) as Placed, byName.get(to) as Placed, state));
  const dots = placed.map(({ name, fill, href, x, y, radius }) => {
    const at = html`cx="${round(x)}" cy="${round(y)}"`;
    const dot = html`<circle class="${fill ? `fill-${fill}` : 'hollow'}" ${at} r="${round(radius)}"><title>${name}</title></circle>`;
    // The wider circle is for a finger, and shows the focus.
    return href
      ? html`<a href="${href}" aria-label="${name}"><circle class="halo" ${at} r="${round(radius + 6)}"/>${dot}</a>`
      : dot;
  });
  return html`<svg class="graph" viewBox="0 0 ${frame.width} ${frame.height}" role="group" aria-label="${description}">
    <g aria-hidden="true">${edges}</g>${dots}<g aria-hidden="true">${labels(placed, frame)}</g></svg>`;
}
