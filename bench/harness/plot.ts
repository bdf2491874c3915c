// Draws recall against speed as an SVG that reads on light and dark pages alike.

export interface Point {
  readonly recall: number;
  readonly perSecond: number;
}

const [WIDTH, HEIGHT] = [640, 380];
const [LEFT, RIGHT, TOP, BOTTOM] = [76, 616, 48, 328];
const LOWEST_RECALL = 0.8;
const RECALL_TICKS = [0.8, 0.85, 0.9, 0.95, 1];
const COLORS = ['#0072b2', '#d55e00'];

const text = (x: number, y: number, anchor: string, content: string, more = ''): string =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}"${more}>${content}</text>`;

/** Speed is on a logarithmic axis. */
export function recallPlot(title: string, curves: Record<string, Point[]>): string {
  const shown = Object.values(curves).map((points) => points.filter(({ recall }) => recall >= LOWEST_RECALL));
  const speeds = shown.flat().map(({ perSecond }) => perSecond);
  const steps = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]);
  const ticks = steps.filter((_, at) => steps[at + 1] > Math.min(...speeds) && !(steps[at - 1] >= Math.max(...speeds)));
  const [slowest, fastest] = [ticks[0], ticks[ticks.length - 1]];
  const x = (recall: number): number =>
    Math.round(LEFT + ((RIGHT - LEFT) * (recall - LOWEST_RECALL)) / (1 - LOWEST_RECALL));
  const y = (speed: number): number =>
    Math.round(BOTTOM - ((BOTTOM - TOP) * Math.log(speed / slowest)) / Math.log(fastest / slowest));

  const drawCurve = (name: string, at: number): string[] => {
    const places = shown[at].map(({ recall, perSecond }) => [x(recall), y(perSecond)]);
    return [
      `<polyline points="${places.join(' ')}" fill="none" stroke="${COLORS[at]}" stroke-width="2"/>`,
      ...places.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3.5" fill="${COLORS[at]}"/>`),
      text(LEFT + 12, BOTTOM - 32 + 20 * at, 'start', `● ${name}`, ` fill="${COLORS[at]}" font-weight="bold"`),
    ];
  };
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" width="${WIDTH}" font-family="sans-serif" font-size="13" fill="#333">`,
    `<title>${title}</title>`,
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`,
    text(LEFT, 28, 'start', title, ' font-size="15" font-weight="bold"'),
    ...RECALL_TICKS.map((tick) => `<path d="M${x(tick)} ${TOP}V${BOTTOM}" stroke="#ddd"/>`),
    ...RECALL_TICKS.map((tick) => text(x(tick), BOTTOM + 18, 'middle', tick.toFixed(2))),
    ...ticks.map((tick) => `<path d="M${LEFT} ${y(tick)}H${RIGHT}" stroke="#ddd"/>`),
    ...ticks.map((tick) => text(LEFT - 8, y(tick) + 4, 'end', tick.toLocaleString('en-US'))),
    text((LEFT + RIGHT) / 2, HEIGHT - 12, 'middle', 'Recall at 10'),
    text(-(TOP + BOTTOM) / 2, 18, 'middle', 'Queries a second', ' transform="rotate(-90)"'),
    ...Object.keys(curves).flatMap(drawCurve),
    '</svg>\n',
  ].join('\n');
}
