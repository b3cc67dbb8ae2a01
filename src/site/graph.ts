import { compareText, remember } from '../base/values.js';

export interface Edge {
  from: string;
  to: string;
}

type Adjacency = Map<string, string[]>;

export function neighboursOf(edges: Edge[], direction: 'out' | 'in' | 'both'): Adjacency {
  const neighbours: Adjacency = new Map();
  for (const { from, to } of edges) {
    if (direction !== 'in') remember(neighbours, from, () => []).push(to);
    if (direction !== 'out') remember(neighbours, to, () => []).push(from);
  }
  return neighbours;
}

/** Nearest first. It passes over the nodes in `seen`, and adds to them. */
export function reachable(start: string, neighbours: Adjacency, seen = new Set<string>()): string[] {
  if (seen.has(start)) return [];
  const found = [start];
  seen.add(start);
  for (const node of found) {
    for (const next of neighbours.get(node) ?? []) {
      if (!seen.has(next)) found.push(next);
      seen.add(next);
    }
  }
  return found;
}

/** Groups of two or more, largest first. */
function groupsFrom(starts: Iterable<string>, neighbours: Adjacency): string[][] {
  const seen = new Set<string>();
  return [...starts]
    .map((start) => reachable(start, neighbours, seen).sort(compareText))
    .filter((group) => group.length > 1)
    .sort((a, b) => b.length - a.length || compareText(a[0] ?? '', b[0] ?? ''));
}

export function weakComponents(edges: Edge[]): string[][] {
  const neighbours = neighboursOf(edges, 'both');
  return groupsFrom(neighbours.keys(), neighbours);
}

/** Kosaraju's algorithm, with a stack of its own so that a long chain of links cannot overflow the call stack. */
export function strongComponents(edges: Edge[]): string[][] {
  const unvisited = neighboursOf(edges, 'out');
  const seen = new Set<string>();
  const finished: string[] = [];
  for (const start of unvisited.keys()) {
    const path = seen.has(start) ? [] : [start];
    for (let node = path.at(-1); node !== undefined; node = path.at(-1)) {
      seen.add(node);
      const next = unvisited.get(node)?.pop();
      if (next === undefined) finished.push(path.pop() as string);
      else if (!seen.has(next)) path.push(next);
    }
  }
  return groupsFrom(finished.reverse(), neighboursOf(edges, 'in'));
}
