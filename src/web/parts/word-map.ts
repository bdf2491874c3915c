import { html, svg } from '../dom.js';
import type { Link } from '../geometry/groups.js';
import { fit, placeLabels } from '../geometry/labels.js';
import type { Point } from '../geometry/projection.js';

export interface Place {
  readonly word: string;
  readonly point: Point;
  readonly href: string;
  readonly group?: number;
  /** A word that was asked about, or the answer. */
  readonly major?: boolean;
}

const MARGIN = 40;
const ARROW_GAP = 11;
const GLIDE = { duration: 450, easing: 'cubic-bezier(.2, .8, .2, 1)' };

/** Where the last map had its words, so that those which stay can glide to their new places. */
let lastSeen = new Map<string, Point>();

/** Words as labelled dots. It repeats a list that stands beside it, so keyboards and screen readers skip it. */
export function wordMap(places: readonly Place[], links: readonly Link[], style: 'lines' | 'arrows'): HTMLElement {
  const labels = places.map(({ word }) => html('bdi', {}, word));
  const dots = places.map(({ word, href, group, major }, at) =>
    html('a', { href, tabindex: -1, class: major && 'major', 'data-word': word, 'data-group': group }, labels[at]),
  );
  const lines = svg('svg', { class: style });
  const map = html('div', { class: 'map', 'aria-hidden': 'true' }, lines, ...dots);
  let drawn = false;

  const observer = new ResizeObserver(() => {
    if (!map.isConnected) return observer.disconnect();
    const frame = { width: map.clientWidth, height: map.clientHeight };
    const points = fit(
      places.map(({ point }) => point),
      frame,
      MARGIN,
    );
    const sizes = labels.map((label) => ({ width: label.offsetWidth, height: label.offsetHeight }));
    for (const [at, box] of placeLabels(points, sizes, frame).entries()) {
      dots[at].style.translate = pixels(points[at]);
      labels[at].style.translate = pixels([box.x - points[at][0], box.y - points[at][1]]);
    }
    const path = style === 'arrows' ? arrow : ([a, b]: Point[]): string => `M${a} L${b}`;
    lines.replaceChildren(
      ...links.map(([from, to]) =>
        svg('path', { d: path([points[from], points[to]]), 'data-group': places[to].group }),
      ),
    );
    if (!drawn && !matchMedia('(prefers-reduced-motion)').matches) {
      lines.animate({ opacity: [0, 0, 1] }, GLIDE.duration);
      for (const [at, dot] of dots.entries()) {
        const from = lastSeen.get(places[at].word);
        dot.animate({ translate: pixels(from ?? points[0]), opacity: from ? 1 : 0, offset: 0 }, GLIDE);
      }
    }
    drawn = true;
    lastSeen = new Map(places.map(({ word }, at) => [word, points[at]]));
  });
  observer.observe(map);
  return map;
}

const pixels = ([x, y]: Point): string => `${x}px ${y}px`;

function arrow([[fromX, fromY], [toX, toY]]: Point[]): string {
  const angle = Math.atan2(toY - fromY, toX - fromX);
  const back = ([x, y]: Point, turn: number, length: number): Point => [
    x - length * Math.cos(angle + turn),
    y - length * Math.sin(angle + turn),
  ];
  const tip = back([toX, toY], 0, ARROW_GAP);
  return `M${back([fromX, fromY], 0, -ARROW_GAP)} L${tip} M${back(tip, 0.45, 11)} L${tip} L${back(tip, -0.45, 11)}`;
}

/** Pointing at a word anywhere in `root` lights it up everywhere in it. */
export function lightTogether(root: HTMLElement): HTMLElement {
  const light = (target: EventTarget | null): void => {
    const word = (target as Element | null)?.closest<HTMLElement>('[data-word]')?.dataset.word;
    for (const element of root.querySelectorAll<HTMLElement>('[data-word]'))
      element.classList.toggle('lit', element.dataset.word === word);
  };
  for (const type of ['pointerover', 'focusin']) root.addEventListener(type, ({ target }) => light(target));
  for (const type of ['pointerleave', 'focusout']) root.addEventListener(type, () => light(null));
  return root;
}
