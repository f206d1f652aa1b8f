/** When the 48K's ULA does what. T-states count from the start of the frame interrupt. */

export const CLOCK_HZ = 3_500_000;
export const TSTATES_PER_LINE = 224;
const LINES_PER_FRAME = 312;
export const TSTATES_PER_FRAME = TSTATES_PER_LINE * LINES_PER_FRAME;
export const INTERRUPT_TSTATES = 32;

export const PAPER_LINES = 192;
export const PAPER_COLUMNS = 32;
export const TSTATES_PER_COLUMN = 4;
export const FIRST_CONTENDED_TSTATE = 14335;

/** The ULA fetches two columns in each group of eight T-states, and holds the CPU off for the first six. */
const FETCH_GROUP_TSTATES = 8;
const CONTENTION_PATTERN = [6, 5, 4, 3, 2, 1, 0, 0];
const FIRST_FETCH_IN_GROUP = 3;

export const DISPLAY_START = 0x4000;
const ATTRIBUTES_OFFSET = 0x1800;
export const DISPLAY_BYTES = 0x1b00;

/** The address lines that pick the 16K which the CPU shares with the ULA. */
export const BANK_BITS = 0xc000;
const isContended = (address: number): boolean => (address & BANK_BITS) === DISPLAY_START;

export function bitmapOffset(line: number, column: number): number {
  return ((line & 0xc0) << 5) | ((line & 0x07) << 8) | ((line & 0x38) << 2) | column;
}

export function attributeOffset(line: number, column: number): number {
  return ATTRIBUTES_OFFSET + (line >> 3) * PAPER_COLUMNS + column;
}

/** Whether the beam is over the paper, `elapsed` T-states after it first was. */
function overPaper(elapsed: number): boolean {
  const inPaperLines = elapsed >= 0 && elapsed < PAPER_LINES * TSTATES_PER_LINE;
  return inPaperLines && elapsed % TSTATES_PER_LINE < PAPER_COLUMNS * TSTATES_PER_COLUMN;
}

/** How long a contended access that starts at `tstate` is held up. */
export function contentionDelay(tstate: number): number {
  const elapsed = tstate - FIRST_CONTENDED_TSTATE;
  return overPaper(elapsed) ? CONTENTION_PATTERN[elapsed % FETCH_GROUP_TSTATES]! : 0;
}

/** What an unattached port reads: the byte of `display` that the ULA is fetching, or 255 between fetches. */
export function floatingBus(display: Uint8Array, tstate: number): number {
  const elapsed = tstate - FIRST_CONTENDED_TSTATE - FIRST_FETCH_IN_GROUP;
  const phase = elapsed % FETCH_GROUP_TSTATES;
  if (!overPaper(elapsed) || phase >= 4) return 0xff;
  const line = Math.floor(elapsed / TSTATES_PER_LINE);
  const column = 2 * Math.floor((elapsed % TSTATES_PER_LINE) / FETCH_GROUP_TSTATES) + (phase >> 1);
  return display[phase & 1 ? attributeOffset(line, column) : bitmapOffset(line, column)]!;
}

export const isUlaPort = (port: number): boolean => (port & 1) === 0;

/** Whether the ULA can hold up T-state `phase`, from 0 to 3, of an I/O cycle. It mistakes some ports for its memory. */
export function contendsPort(port: number, phase: number): boolean {
  if (isUlaPort(port)) return phase === 1 || (phase === 0 && isContended(port));
  return isContended(port);
}
