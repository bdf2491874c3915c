// Bounds the time that searches take from one turn of the event loop, and so how long a lookup waits for them.

const TURN_MS = 4;

let spent = 0;

/** Runs a short search now, or returns undefined if searches have had their share of this turn. */
export function withinTurn<Result>(search: () => Result): Result | undefined {
  if (spent >= TURN_MS) return undefined;
  if (spent === 0) setImmediate(endTurn);
  const started = performance.now();
  try {
    return search();
  } finally {
    spent += performance.now() - started;
  }
}

function endTurn(): void {
  spent = 0;
}
