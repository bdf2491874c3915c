import { type Matrix, mean } from './vectors.js';

export type Link = readonly [from: number, to: number];

/**
 * Gives each point one of `count` groups, numbered in order of appearance. Ward's method, since the other linkages
 * leave one large group and a few strays.
 */
export function group(distances: Matrix, count: number): number[] {
  const scatter = (members: number[]): number =>
    members.length * mean(members.flatMap((i) => members.map((j) => distances[i][j] ** 2)));
  const groups = distances.map((_, at) => [at]);
  while (groups.length > count) {
    let best = { cost: Number.POSITIVE_INFINITY, a: 0, b: 1 };
    for (let a = 0; a < groups.length; a++) {
      for (let b = a + 1; b < groups.length; b++) {
        const cost = scatter([...groups[a], ...groups[b]]) - scatter(groups[a]) - scatter(groups[b]);
        if (cost < best.cost) best = { cost, a, b };
      }
    }
    groups[best.a].push(...groups.splice(best.b, 1)[0]);
  }
  return distances.map((_, at) => groups.findIndex((members) => members.includes(at)));
}

/** Links each point but the first to the nearest one before it, which makes a tree with the first at its root. */
export function linkToNearest(distances: Matrix): Link[] {
  return distances.slice(1).map((row, at) => [row.indexOf(Math.min(...row.slice(0, at + 1))), at + 1]);
}
