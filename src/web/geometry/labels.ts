import type { Point } from './projection.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Box extends Size {
  readonly x: number;
  readonly y: number;
}

const DOT_RADIUS = 7;
const PASSES = 3;
/** Where a label may sit, best first: beside its dot, above, below, then at a corner. */
const SIDES: readonly Point[] = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [0.9, -0.8],
  [0.9, 0.8],
  [-0.9, -0.8],
  [-0.9, 0.8],
];

export function overlap(a: Box, b: Box): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(width, 0) * Math.max(height, 0);
}

/** Stretches points to fill a frame, less a margin, turning them if it is taller than wide. */
export function fit(points: readonly Point[], { width, height }: Size, margin: number): Point[] {
  const spread = (axis: number, length: number): number[] => {
    const values = points.map((point) => point[axis]);
    const [low, range] = [Math.min(...values), Math.max(...values) - Math.min(...values)];
    return values.map((value) => margin + (range > 1e-6 ? (value - low) / range : 0.5) * (length - 2 * margin));
  };
  const across = width >= height ? 0 : 1;
  const ys = spread(1 - across, height);
  return spread(across, width).map((x, at) => [x, ys[at]]);
}

/** Puts each label on the side of its dot where it covers the least and stays in the frame. */
export function placeLabels(points: readonly Point[], sizes: readonly Size[], frame: Size): Box[] {
  const centred = ([x, y]: Point, size: Size): Box => ({ ...size, x: x - size.width / 2, y: y - size.height / 2 });
  const dots = points.map((point) => centred(point, { width: 2 * DOT_RADIUS, height: 2 * DOT_RADIUS }));
  const labels: Box[] = [];
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [at, [x, y]] of points.entries()) {
      const { width, height } = sizes[at];
      const obstacles = [...dots, ...labels.filter((_, other) => other !== at)];
      const choices = SIDES.map(([right, down]) => {
        const box = centred([x + right * (width / 2 + DOT_RADIUS), y + down * (height / 2 + DOT_RADIUS)], sizes[at]);
        const outside = width * height - overlap(box, { ...frame, x: 0, y: 0 });
        return { box, cost: Math.round(obstacles.reduce((sum, other) => sum + overlap(box, other), 4 * outside)) };
      });
      labels[at] = choices.reduce((best, choice) => (choice.cost < best.cost ? choice : best)).box;
    }
  }
  return labels;
}
