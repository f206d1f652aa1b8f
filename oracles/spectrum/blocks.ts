/** The rules of the falling-blocks game, played from the keys that were pressed. */

const COLUMNS = 10;
const ROWS = 20;
/** Where they are among the screen's cells. */
const WELL = { row: 1, column: 11 };
const PREVIEW = { row: 4, column: 24, rows: 2, columns: 4 };
const SPAWN_COLUMN = 3;
const POINTS_PER_PIECE = 10;
const POINTS_FOR_LINES = [0, 40, 100, 300, 1200];
const LINES_PER_LEVEL = 3;

/** Each turns about the middle of its square. Its colour is its place here, counted from 1. */
const PIECES = [
  "#../###/...",
  "##./.##/...",
  ".#./###/...",
  ".##/##./...",
  "..../####/..../....",
  "..../.##./.##./....",
  "..#/###/...",
];
const SQUARE = 6;

type Cell = readonly [row: number, column: number];

function cellsOf(colour: number, turns: number): Cell[] {
  const rows = PIECES[colour - 1]!.split("/");
  let cells = rows.flatMap((text, row) =>
    [...text].flatMap((mark, column): Cell[] => (mark === "#" ? [[row, column]] : [])),
  );
  for (let turn = 0; turn < turns; turn++) cells = cells.map(([row, column]) => [column, rows.length - 1 - row]);
  // The square starts in the top row, as the others but the bar do.
  return colour === SQUARE ? cells.map(([row, column]) => [row - 1, column]) : cells;
}

interface Piece {
  readonly colour: number;
  readonly turns: number;
  readonly row: number;
  readonly column: number;
}

const placed = ({ colour, turns, row, column }: Piece): Cell[] =>
  cellsOf(colour, turns).map(([down, across]) => [row + down, column + across]);

const emptyRows = (count: number, columns = COLUMNS): number[][] =>
  Array.from({ length: count }, () => new Array<number>(columns).fill(0));

function painted(grid: readonly number[][], piece: Piece): number[][] {
  const copy = grid.map((row) => [...row]);
  for (const [row, column] of placed(piece)) copy[row]![column] = piece.colour;
  return copy;
}

/** There is no gravity here: a script moves each piece while it is clear of the others, and then drops it. */
class Game {
  well = emptyRows(ROWS);
  score = 0;
  lines = 0;
  piece!: Piece;
  coming: number;

  constructor(private seed: number) {
    this.coming = this.choose();
    this.spawn();
  }

  get level(): number {
    return 1 + Math.floor(this.lines / LINES_PER_LEVEL);
  }

  get isOver(): boolean {
    return !this.fits(this.piece);
  }

  press(key: string): void {
    const { column, turns } = this.piece;
    if (key === "O" || key === "P") this.change({ column: column + (key === "P" ? 1 : -1) });
    if (key === "Q") this.change({ turns: turns + 1 });
    if (key !== "SPACE") return;
    while (this.change({ row: this.piece.row + 1 }));
    const kept = painted(this.well, this.piece).filter((row) => row.includes(0));
    const full = ROWS - kept.length;
    this.well = [...emptyRows(full), ...kept];
    this.score += POINTS_PER_PIECE + this.level * POINTS_FOR_LINES[full]!;
    this.lines += full;
    this.spawn();
  }

  private fits(piece: Piece): boolean {
    return placed(piece).every(([row, column]) => this.well[row]?.[column] === 0);
  }

  private change(change: Partial<Piece>): boolean {
    const allowed = this.fits({ ...this.piece, ...change });
    if (allowed) this.piece = { ...this.piece, ...change };
    return allowed;
  }

  private choose(): number {
    this.seed = (75 * this.seed + 74) % 65537;
    return 1 + (this.seed % PIECES.length);
  }

  private spawn(): void {
    this.piece = { colour: this.coming, turns: 0, row: 0, column: SPAWN_COLUMN };
    this.coming = this.choose();
  }
}

interface Guest {
  attributes(): number[][];
  text(): string[];
  variable(name: string): number;
}

/** The paper colours of some cells, against those that are expected. */
function differences(name: string, expected: number[][], attributes: number[][], at: typeof WELL): string[] {
  const digits = (colours: readonly number[]): string => colours.join("").replaceAll("0", ".");
  return expected.flatMap((colours, row) => {
    const shown = attributes[at.row + row]!.slice(at.column, at.column + colours.length).map((cell) => cell >> 3);
    return digits(shown) === digits(colours)
      ? []
      : `${name} row ${row}: expected ${digits(colours)}, observed ${digits(shown)}`;
  });
}

/** The first key chooses the game. How far the piece in play has fallen is the one thing taken from the program. */
export function board({ inputs, guest }: { inputs: { keys?: string[] }[]; guest: Guest }) {
  const [choice, ...keys] = inputs.flatMap((input) => input.keys ?? []);
  const game = new Game(Number(choice));
  for (const key of keys) game.press(key);

  const well = game.isOver ? game.well : painted(game.well, { ...game.piece, row: guest.variable("y") });
  const preview = painted(emptyRows(PREVIEW.rows, PREVIEW.columns), {
    colour: game.coming,
    turns: 0,
    row: 0,
    column: 0,
  });
  const panel = { 4: game.score, 8: game.lines, 12: game.level, 16: game.isOver ? "GAME OVER" : "HELD" };
  const [attributes, text] = [guest.attributes(), guest.text()];
  const faults = [
    ...differences("the well's", well, attributes, WELL),
    ...differences("the preview's", preview, attributes, PREVIEW),
    ...Object.entries(panel).flatMap(([row, expected]) => {
      const shown = text[Number(row)]!.slice(0, WELL.column - 1).trim();
      return shown === `${expected}` ? [] : `row ${row} of the panel: expected ${expected}, observed ${shown}`;
    }),
  ];
  return { faults };
}
